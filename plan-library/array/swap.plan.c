/*---
summary = "Swaps {first} and {second}."
family = "array"
shapes = { first = "value", second = "value" }
---*/
void plan(int *first, int *second) {
    int kept = *first;
    *first = *second;
    *second = kept;
}

void example_elements(double *a, int i, int j) {
    double t = a[j];
    a[j] = a[i];
    a[i] = t;
}

int example_variables(int x, int y) {
    int t = x;
    x = y;
    y = t;
    return x - y;
}

void example_by_sums(int *a, int *b) {
    *a = *a + *b;
    *b = *a - *b;
    *a = *a - *b;
}

void example_by_exclusive_or(int *a, int *b) {
    *a ^= *b;
    *b ^= *a;
    *a ^= *b;
}

int unlike_taken(int *slot) {
    int taken = -1;
    taken = *slot;
    *slot = -1;
    return taken;
}

void unlike_rotation(int *a, int *b, int *c) {
    int t = *a;
    *a = *b;
    *b = *c;
    *c = t;
}

/* Overwrites the first value before it has been kept, so both end up with the second. */
void bug_loses_a_value(int *first, int *second) {
    *first = *second;
    *second = *first;
}
