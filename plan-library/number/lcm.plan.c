/*---
summary = "Finds the least common multiple of two numbers: their product over their greatest common divisor."
family = "number"
uses = ["gcd"]
requires = ["first >= 1", "second >= 1"]
---*/
int any_more(void);

int plan(int first, int second) {
    int a = first, b = second;
    while (b != 0) {
        int rest = a % b;
        a = b;
        b = rest;
    }
    return first * second / a;
}

int variant_dividing_first(int first, int second) {
    int a = first, b = second;
    while (b != 0) {
        int rest = a % b;
        a = b;
        b = rest;
    }
    return first / a * second;
}

/* Finds the least common multiple of {first} and {second}, by trying one number after another. */
int variant_by_trial(int first, int second, int multiple) {
    for (; any_more(); multiple++)
        if (multiple % first == 0 && multiple % second == 0) break;
    return multiple;
}

static long divisor(long x, long y) {
    for (long r; y; x = y, y = r) r = x % y;
    return x;
}

long example_with_a_helper(long m, long n) { return n * m / divisor(m, n); }

long unlike_lowest_terms(long m, long n) { return m / divisor(m, n); }

/* Divides by what Euclid's loop has run down to 0, and not by the divisor that it found. */
int bug_divides_by_zero(int first, int second) {
    int a = first, b = second;
    while (b != 0) {
        int rest = a % b;
        a = b;
        b = rest;
    }
    return first * second / b;
}

/* Tests the first number twice, so any multiple of that one will do. */
int bug_same_number_twice(int first, int second, int multiple) {
    for (; any_more(); multiple++)
        if (multiple % first == 0 && multiple % first == 0) break;
    return multiple;
}
