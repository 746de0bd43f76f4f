/*---
summary = "Takes the digits of {number} one at a time, in base {base}."
family = "number"
constants = ["base >= 2"]
---*/
int any_more(void);
void any_use(unsigned);

void plan(unsigned number, unsigned base) {
    while (any_more()) {
        any_use(number % base);
        number /= base;
    }
}

/* Goes round once for each digit of {number} in base {base}, as when counting them. */
int variant_count(unsigned number, unsigned base) {
    int digits = 0;
    for (; number != 0; number /= base) digits++;
    return digits;
}

int example_total(int n) {
    int s = 0;
    for (; n > 0; n /= 10) s += n % 10;
    return s;
}

char *example_text(unsigned x, char *end) {
    do *--end = (char)('0' + x % 10);
    while (x /= 10);
    return end;
}

int unlike_halving_gap(const int *items, int count) {
    int at = 0;
    for (int gap = count / 2; gap > 0; gap /= 2) at += items[at + gap];
    return at;
}
