/*---
summary = "Adds up the divisors of {number} into {total}, by trial division."
family = "number"
requires = ["number >= 1"]
uses = ["sum", "count-if"]
specialises = ["print-some"]
---*/
int any_more(void);
void any_print(int);

int plan(int number) {
    int total = 0;
    for (int divisor = 1; divisor < number; divisor++)
        if (number % divisor == 0) total += divisor;
    return total;
}

/* Counts the divisors of {number} in {found}, by trial division. */
int variant_count(int number) {
    int found = 0;
    for (int divisor = 1; any_more(); divisor++)
        if (number % divisor == 0) found++;
    return found;
}

/* Prints the divisors of {number}, by trial division. */
void variant_printed(int number) {
    for (int divisor = 1; any_more(); divisor++)
        if (number % divisor == 0) any_print(divisor);
}

int example_perfect(long n) {
    long s = 1;
    for (long d = 2; d <= n / 2; d++) {
        if (n % d) continue;
        s = s + d;
    }
    return s == n;
}

int unlike_multiples(int limit, int factor) {
    int total = 0;
    for (int number = 1; number < limit; number++)
        if (number % factor == 0) total += number;
    return total;
}

/* Tries 0 as a divisor, which divides by zero. */
int bug_divides_by_zero(int number) {
    int total = 0;
    for (int divisor = 0; divisor < number; divisor++)
        if (number % divisor == 0) total += divisor;
    return total;
}
