/*---
summary = "Multiplies {items} together into {product}."
family = "reduce"
shapes = { items = "sequence[count]" }
requires = ["number <= 12"]
---*/
long plan(const int *items, int count) {
    long product = 1;
    for (int i = 0; i < count; i++) product *= items[i];
    return product;
}

/* Multiplies a range of numbers together into {product}, as a factorial does. */
long variant_range(int first, int last) {
    long product = 1;
    for (int factor = first; factor <= last; factor++) product *= factor;
    return product;
}

long example_recursive(int n) {
    if (n <= 1) return 1;
    return n * example_recursive(n - 1);
}

long example_countdown(int n) {
    long f = 1;
    while (n > 1) f = f * n--;
    return f;
}

long unlike_power(int base, int exponent) {
    long power = 1;
    for (int i = 0; i < exponent; i++) power *= base;
    return power;
}

/* Starts from 0, so the product is always 0. */
long bug_zero_start(const int *items, int count) {
    long product = 0;
    for (int i = 0; i < count; i++) product *= items[i];
    return product;
}
