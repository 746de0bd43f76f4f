/*---
summary = "Splits {number} into its prime factors, by trial division."
family = "number"
uses = ["divide-out"]
---*/
int any_more(void);

int plan(int number) {
    for (int factor = 2; any_more(); factor++)
        while (number % factor == 0) number /= factor;
    return number;
}

int variant_one_loop(int number, int factor) {
    while (any_more())
        if (number % factor == 0) number /= factor;
        else factor++;
    return number;
}

int example_odd_factors(long n, long *factors) {
    int found = 0;
    for (long p = 3; p * p <= n; p += 2)
        for (; n % p == 0; n = n / p) factors[found++] = p;
    return found;
}

int unlike_count_divisors(int number) {
    int divisors = 0;
    for (int d = 1; d <= number; d++)
        if (number % d == 0) divisors++;
    return divisors;
}

/* Never sets the number of factors to 0, so they are stored at an unknown place. */
int bug_not_initialised(long n, long *factors) {
    int found;
    for (long p = 3; p * p <= n; p += 2)
        for (; n % p == 0; n = n / p) factors[found++] = p;
    return found;
}
