/*---
summary = "Swaps {first} and {second}."
family = "array"
shapes = { first = "value", second = "value" }
---*/
char *strcpy(char *, const char *);
void *memcpy(void *, const void *, unsigned long);

void plan(int *first, int *second) {
    int kept = *first;
    *first = *second;
    *second = kept;
}

/* Swaps the strings {one} and {other}, by way of {spare}. */
void variant_strings(char *one, char *other, char *spare) {
    strcpy(spare, one);
    strcpy(one, other);
    strcpy(other, spare);
}

/* Swaps the bytes at {one} and {other}, by way of {spare}. */
void variant_blocks(char *one, char *other, char *spare, unsigned long size) {
    memcpy(spare, one, size);
    memcpy(one, other, size);
    memcpy(other, spare, size);
}

/* Swaps {first} and {second} by multiplying and dividing, which works only if neither is 0. */
void variant_by_products(int *first, int *second) {
    int product = *first * *second, was_first = product / *second;
    *second = was_first;
    *first = product / was_first;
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

void example_one_place_is_fixed(int *a, int first, int n) {
    for (int k = first + 1; k < n; k++)
        if (a[first] > a[k]) {
            int t = a[first];
            a[first] = a[k];
            a[k] = t;
        }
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

int unlike_two_branches(int *cached, int fresh, int is_stale) {
    if (is_stale) *cached = fresh;
    else fresh = *cached;
    return fresh;
}

/* Overwrites the first value before it has been kept, so both end up with the second. */
void bug_loses_a_value(int *first, int *second) {
    *first = *second;
    *second = *first;
}
