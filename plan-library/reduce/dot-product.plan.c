/*---
summary = "Works out in {total} the dot product of {left} and {right}."
family = "reduce"
shapes = { left = "sequence[count]", right = "sequence[count]" }
specialises = ["sum-of-terms"]
---*/
int any_scaling(int);

int plan(const int *left, const int *right, int count) {
    int total = 0;
    for (int i = 0; i < count; i++) total += left[i] * right[i];
    return total;
}

/* Subtracts from {total} the dot product of {left} and {right}. */
int variant_subtracted(const int *left, const int *right, int count, int start) {
    int total = start;
    for (int i = 0; i < count; i++) total -= left[i] * right[i];
    return total;
}

/* Works out in {total} the dot product of {left} and {right}, in fixed point. */
int variant_fixed_point(const int *left, const int *right, int count) {
    int total = 0;
    for (int i = 0; i < count; i++) total += any_scaling(left[i] * right[i]);
    return total;
}

float example_pointers(const float *a, const float *b, int n) {
    float s = 0;
    while (n--) s = *a++ * *b++ + s;
    return s;
}

int unlike_squares(const int *items, int count) {
    int total = 0;
    for (int i = 0; i < count; i++) total += items[i] * items[i];
    return total;
}

/* Assigns where it should add, so only the last product is left. */
int bug_keeps_the_last_product(const int *left, const int *right, int count) {
    int total = 0;
    for (int i = 0; i < count; i++) total = left[i] * right[i];
    return total;
}
