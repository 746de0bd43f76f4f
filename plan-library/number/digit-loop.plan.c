/*---
summary = "Takes the digits of {number} one at a time, in base {base}."
family = "number"
constants = ["base >= 2", "radix > 2"]
---*/
int any_more(void);
void any_use(unsigned);
void any_print(unsigned);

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

/* Prints the digits of {number} in base {base}, recursing on the higher ones. */
void variant_printed_recursively(unsigned number, unsigned base) {
    if (any_more()) variant_printed_recursively(number / base, base);
    if (any_more()) any_print(number % base);
}

/* Takes the digits of {number} in base {radix}, recursing on the higher ones. */
void variant_recursive(unsigned number, unsigned radix) {
    if (any_more()) variant_recursive(number / radix, radix);
    any_use(number % radix);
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

/* Keeps the last digit where it should drop it, so the number never runs out. */
int bug_remainder_for_quotient(unsigned number, unsigned base) {
    int digits = 0;
    for (; number != 0; number %= base) digits++;
    return digits;
}

/* Never sets the count of digits to 0, so it starts from whatever was in memory. */
int bug_not_initialised(unsigned number, unsigned base) {
    int digits;
    for (; number != 0; number /= base) digits++;
    return digits;
}
