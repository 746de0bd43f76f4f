/*---
summary = "Sieves the primes up to {limit}, crossing out multiples in {marks}."
family = "number"
distinctive = true
shapes = { marks = "flags[limit + 1]" }
requires = ["limit >= 26", "limit <= 52"]
specialises = ["fill-array", "fill-some"]
---*/
void plan(char *marks, int limit) {
    for (int prime = 2; prime * prime <= limit; prime++)
        if (!marks[prime])
            for (int multiple = prime * prime; multiple <= limit; multiple += prime) marks[multiple] = 1;
}

void variant_odd_numbers(char *marks, int limit) {
    for (int prime = 3; prime <= limit; prime += 2)
        if (!marks[prime])
            for (int multiple = 3 * prime; multiple <= limit; multiple += 2 * prime) marks[multiple] = 1;
}

void variant_every_number(char *marks, int limit) {
    for (int factor = 2; factor * factor <= limit; factor++)
        for (int multiple = 2 * factor; multiple <= limit; multiple += factor) marks[multiple] = 1;
}

void example_by_factors(int *is_prime, int n) {
    for (int i = 2; i < n; i++) {
        if (!is_prime[i]) continue;
        for (int k = 2; i * k < n; k++) is_prime[i * k] = 0;
    }
}

/* Toggles every multiple, which leaves the squares. */
void unlike_doors(char *open, int limit) {
    for (int step = 1; step <= limit; step++)
        for (int door = step; door <= limit; door += step) open[door] = !open[door];
}

/* Steps through the multiples by the limit, so most of them are never crossed out. */
void bug_wrong_stride(char *marks, int limit) {
    for (int prime = 2; prime * prime <= limit; prime++)
        if (!marks[prime])
            for (int multiple = prime * prime; multiple <= limit; multiple += limit) marks[multiple] = 1;
}
