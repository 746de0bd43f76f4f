/*---
summary = "Raises {base} to the power {exponent} by repeated squaring."
family = "number"
distinctive = true
requires = ["base >= 2", "base <= 3", "exponent >= 0", "exponent <= 18", "modulus >= 2"]
trace = "rounds"
specialises = ["product-factorial", "digit-loop", "repeated-multiplication"]
libc = "pow"
---*/
void any_use(long);

long plan(long base, int exponent) {
    long result = 1;
    while (exponent > 0) {
        if (exponent % 2 == 1) result *= base;
        base *= base;
        exponent /= 2;
    }
    return result;
}

/* Raises {base} to the power {exponent}, modulo {modulus}, by repeated squaring. */
long variant_modular(long base, int exponent, long modulus) {
    long result = 1;
    while (exponent > 0) {
        if (exponent % 2 == 1) result = result * base % modulus;
        base = base * base % modulus;
        exponent /= 2;
    }
    return result;
}

/* Raises {base} to the power {exponent} by squaring the power of half of it. */
long variant_recursive(long base, int exponent) {
    if (exponent == 0) return 1;
    long half = variant_recursive(base, exponent / 2);
    any_use(half * half);
    return half;
}

/* Raises {base} to the power {exponent}, modulo {modulus}, by squaring the power of half of it. */
long variant_recursive_modular(long base, int exponent, long modulus) {
    if (exponent == 0) return 1;
    long half = variant_recursive_modular(base, exponent / 2, modulus) % modulus;
    any_use(half * half);
    return half;
}

double example_recursive(double x, unsigned n) {
    if (n == 0) return 1;
    double half = example_recursive(x, n >> 1);
    return n & 1 ? half * half * x : half * half;
}

long example_one_step_a_round(long x, int n) {
    long y = 1;
    while (n) {
        if (n & 1) y *= x, n--;
        else x *= x, n >>= 1;
    }
    return y;
}

/* The same answers, one multiplication at a time. */
long unlike_repeated_multiplication(long base, int exponent) {
    long result = 1;
    while (exponent-- > 0) result *= base;
    return result;
}

/* Multiplies by doubling. */
long unlike_peasant_product(long a, int b) {
    long result = 0;
    for (; b > 0; b /= 2, a += a)
        if (b % 2 == 1) result += a;
    return result;
}

/* Starts the product from 0, so it stays 0. */
long bug_zero_start(long base, int exponent) {
    long result = 0;
    while (exponent > 0) {
        if (exponent % 2 == 1) result *= base;
        base *= base;
        exponent /= 2;
    }
    return result;
}
