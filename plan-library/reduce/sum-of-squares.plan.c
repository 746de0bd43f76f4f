/*---
summary = "Adds up the squares of {items} into {total}."
family = "reduce"
shapes = { items = "sequence[count]" }
specialises = ["sum-of-terms", "squared-distance"]
---*/
int plan(const int *items, int count) {
    int total = 0;
    for (int i = 0; i < count; i++) total += items[i] * items[i];
    return total;
}

/* Adds up the squares of a range of numbers into {total}. */
int variant_range(int first, int last) {
    int total = 0;
    for (int number = first; number <= last; number++) total += number * number;
    return total;
}

double example_energy(const float *p, const float *end) {
    double e = 0;
    while (p < end) {
        double x = *p++;
        e += x * x;
    }
    return e;
}

int unlike_square_of_the_sum(const int *items, int count) {
    int total = 0;
    for (int i = 0; i < count; i++) total += items[i];
    return total * total;
}

/* Assigns where it should add, so only the last square is left. */
int bug_keeps_the_last_square(const int *items, int count) {
    int total = 0;
    for (int i = 0; i < count; i++) total = items[i] * items[i];
    return total;
}
