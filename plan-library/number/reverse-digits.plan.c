/*---
summary = "Reverses the digits of {number} in base {base}, into {reversed}."
family = "number"
uses = ["digit-loop"]
requires = ["number >= 0", "base >= 2"]
constants = ["base >= 2"]
---*/
int any_more(void);

int plan(int number, int base) {
    int reversed = 0;
    for (; number != 0; number /= base) reversed = reversed * base + number % base;
    return reversed;
}

int variant_until_any_end(int number, int base) {
    int reversed = 0;
    for (; any_more(); number /= base) reversed = reversed * base + number % base;
    return reversed;
}

int example_palindrome(long n) {
    long rest = n, mirror = 0;
    while (rest > 0) {
        int digit = rest % 10;
        rest /= 10;
        mirror = 10 * mirror + digit;
    }
    return mirror == n;
}

int unlike_digit_total(int number) {
    int total = 0;
    for (; number != 0; number /= 10) total += number % 10;
    return total;
}

/* Never sets the result to 0, so the digits are appended to whatever was in memory. */
int bug_not_initialised(int number, int base) {
    int reversed;
    for (; number != 0; number /= base) reversed = reversed * base + number % base;
    return reversed;
}

/* Keeps the last digit where it should drop it, so the number never runs out. */
int bug_remainder_for_quotient(int number, int base) {
    int reversed = 0;
    for (; number != 0; number %= base) reversed = reversed * base + number % base;
    return reversed;
}
