/*---
summary = "Computes Fibonacci number {n}."
family = "number"
distinctive = true
shapes = { terms = "array[count]" }
requires = ["n >= 0", "n <= 11", "count >= 2", "limit >= 12", "limit <= 140", "limit % 4 == 0"]
specialises = ["recurrence", "prefix-sum"]
---*/
int any_more(void);

long plan(int n) {
    long current = 0, next = 1;
    for (int i = 0; i < n; i++) {
        long sum = current + next;
        current = next;
        next = sum;
    }
    return current;
}

long variant_recursive(int n) {
    if (n < 2) return n;
    return variant_recursive(n - 1) + variant_recursive(n - 2);
}

/* Fills {terms} with a Fibonacci sequence: each is the sum of the two before it. */
void variant_table(long *terms, int count) {
    for (int i = 2; i < count; i++) terms[i] = terms[i - 1] + terms[i - 2];
}

/* Steps through the Fibonacci numbers up to {limit}. */
long variant_up_to(long limit) {
    long current = 0, next = 1;
    while (current <= limit) {
        long sum = current + next;
        current = next;
        next = sum;
    }
    return current;
}

/* Steps through the Fibonacci numbers modulo {modulus}. */
long variant_modular(long modulus) {
    long current = 0, next = 1;
    while (any_more()) {
        long sum = (current + next) % modulus;
        current = next;
        next = sum;
    }
    return current;
}

/* Fills {residues} with a Fibonacci sequence modulo {modulus}. */
void variant_modular_table(long *residues, int count, long modulus) {
    for (int i = 2; i < count; i++) residues[i] = (residues[i - 1] + residues[i - 2]) % modulus;
}

long example_no_temporary(int n) {
    long a = 1, b = 0;
    while (n--) {
        b += a;
        a = b - a;
    }
    return b;
}

long example_accumulating(int n, long a, long b) { return n == 0 ? a : example_accumulating(n - 1, b, a + b); }

/* Each term is the sum of the three before it. */
long unlike_three_terms(int n) {
    long a = 0, b = 1, c = 1;
    for (int i = 0; i < n; i++) {
        long sum = a + b + c;
        a = b;
        b = c;
        c = sum;
    }
    return a;
}

/* Moves the later term on before the earlier one has taken its value, so the terms only double. */
long bug_term_lost(int n) {
    long current = 0, next = 1;
    for (int i = 0; i < n; i++) {
        long sum = current + next;
        next = sum;
        current = next;
    }
    return current;
}
