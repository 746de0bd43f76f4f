/*---
summary = "Takes the digits of {number} one at a time, in base {base}."
family = "number"
---*/
int any_more(void);

int plan(int number, int base) {
    while (number != 0) number /= base;
    return number;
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

int unlike_factors(int number, int factor) {
    int times = 0;
    while (number % factor == 0) number /= factor, times++;
    return times;
}
