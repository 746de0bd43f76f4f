/*---
summary = "Multiplies {power} by a power of {base}, one factor at a time."
family = "number"
needs = ["exponent"]
alone = true
requires = ["exponent >= 0", "exponent <= 8", "modulus >= 2"]
---*/
long plan(int base, int exponent) {
    long power = 1;
    for (int i = 0; i < exponent; i++) power *= base;
    return power;
}

/* Multiplies {power} by a power of {base}, modulo {modulus}, one factor at a time. */
long variant_modular(int base, int exponent, int modulus) {
    long power = 1;
    for (int i = 0; i < exponent; i++) power = power * base % modulus;
    return power;
}

double example_countdown(double x, unsigned n) {
    double y = 1;
    while (n--) y = x * y;
    return y;
}

long unlike_factorial(int count) {
    long product = 1;
    for (int i = 1; i <= count; i++) product *= i;
    return product;
}

/* Starts from 0, so the power stays 0. */
long bug_zero_start(int base, int exponent) {
    long power = 0;
    for (int i = 0; i < exponent; i++) power *= base;
    return power;
}
