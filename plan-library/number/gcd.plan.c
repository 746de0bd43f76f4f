/*---
summary = "Finds the greatest common divisor of {a} and {b}."
family = "number"
distinctive = true
requires = ["a >= 1", "b >= 1", "odd >= 1", "odd % 2 == 1"]
---*/
int any_more(void);

int plan(int a, int b) {
    while (b != 0) {
        int remainder = a % b;
        a = b;
        b = remainder;
    }
    return a;
}

int variant_by_subtraction(int a, int b) {
    while (a != b) {
        if (a > b) a -= b;
        else b -= a;
    }
    return a;
}

/* Finds the greatest common divisor of {odd} and {b}, by halving and subtracting. */
int variant_binary(int odd, int b) {
    while (b != 0) {
        while (b % 2 == 0) b /= 2;
        if (odd > b) {
            int held = odd;
            odd = b;
            b = held;
        }
        b -= odd;
    }
    return odd;
}

/* Finds the greatest common divisor of {a} and {b}, leaving it in {best}, by trying every number. */
int variant_by_trial(int a, int b) {
    int best = 1;
    for (int divisor = 1; any_more(); divisor++)
        if (a % divisor == 0 && b % divisor == 0) best = divisor;
    return best;
}

int example_recursive(int x, int y) { return x ? example_recursive(y % x, x) : y; }

int example_by_trial(int x, int y) {
    int best = 1;
    for (int d = 1; d <= x && d <= y; d++)
        if (x % d == 0 && y % d == 0) best = d;
    return best;
}

unsigned example_alternating(unsigned x, unsigned y) {
    while ((x %= y) && (y %= x)) {}
    return x + y;
}

/* The remainder, by subtraction. */
int unlike_remainder(int a, int b) {
    while (a >= b) a -= b;
    return a;
}

/* The least common multiple, by trial. */
int unlike_common_multiple(int a, int b) {
    int multiple = a;
    while (multiple % b != 0) multiple += a;
    return multiple;
}

/* Overwrites the first number before the remainder has used it, so the remainder is always 0. */
int bug_overwritten_early(int a, int b) {
    while (b != 0) {
        int remainder;
        a = b;
        remainder = a % b;
        b = remainder;
    }
    return a;
}
