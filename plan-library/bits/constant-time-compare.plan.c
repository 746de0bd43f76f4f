/*---
summary = "Compares {left} with {right} in constant time, gathering their differences in {difference}."
family = "bits"
shapes = { left = "array[count]", right = "array[count]" }
specialises = ["union-of-bits"]
---*/
unsigned plan(const unsigned char *left, const unsigned char *right, int count) {
    unsigned difference = 0;
    for (int i = 0; i < count; i++) difference |= left[i] ^ right[i];
    return difference;
}

int example_pointers(const char *a, const char *b, unsigned n) {
    char d = 0;
    while (n--) d = (*a++ ^ *b++) | d;
    return d == 0;
}

unsigned unlike_overlap(const unsigned char *left, const unsigned char *right, int count) {
    unsigned shared = 0;
    for (int i = 0; i < count; i++) shared |= left[i] & right[i];
    return shared;
}

/* Two differences can cancel out, so unequal inputs pass as equal. */
unsigned bug_differences_cancel(const unsigned char *left, const unsigned char *right, int count) {
    unsigned difference = 0;
    for (int i = 0; i < count; i++) difference ^= left[i] ^ right[i];
    return difference;
}
