/*---
summary = "Tests whether {number} is prime, by trial division."
family = "number"
distinctive = true
requires = ["number >= 0", "odd_number >= 3", "odd_number % 2 == 1"]
specialises = ["linear-search", "divisors"]
---*/
int plan(int number) {
    if (number < 2) return 0;
    for (int divisor = 2; divisor * divisor <= number; divisor++)
        if (number % divisor == 0) return 0;
    return 1;
}

/* Tests whether {odd_number} is prime, by trying odd divisors. */
int variant_odd_divisors(int odd_number) {
    for (int divisor = 3; divisor * divisor <= odd_number; divisor += 2)
        if (odd_number % divisor == 0) return 0;
    return 1;
}

int example_wheel(unsigned n) {
    if (n <= 3) return n > 1;
    if (n % 2 == 0 || n % 3 == 0) return 0;
    for (unsigned k = 5; k <= n / k; k += 6)
        if (n % k == 0 || n % (k + 2) == 0) return 0;
    return 1;
}

int example_two_divisors(int n) {
    int divisors = 0;
    for (int d = n; d > 0; d--) divisors += n % d == 0;
    return divisors == 2;
}

int example_recursive(int n, int d) {
    if (d >= n) return 1;
    return n % d ? example_recursive(n, d + 1) : 0;
}

/* Adds up the divisors. */
int unlike_perfect(int number) {
    int total = 0;
    for (int divisor = 1; divisor < number; divisor++)
        if (number % divisor == 0) total += divisor;
    return total == number;
}

/* Looks for a root, and not for a divisor. */
int unlike_square(int number) {
    for (int root = 2; root * root <= number; root++)
        if (root * root == number) return 1;
    return 0;
}

/* Stops short of the square root, so the square of a prime is taken for a prime. */
int bug_misses_squares(int number) {
    if (number < 2) return 0;
    for (int divisor = 2; divisor * divisor < number; divisor++)
        if (number % divisor == 0) return 0;
    return 1;
}
