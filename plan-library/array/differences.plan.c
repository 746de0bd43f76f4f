/*---
summary = "Fills {target} with the differences between neighbours in {source}."
family = "array"
specialises = ["subtract-arrays", "first-order-filter"]
---*/
void plan(int *target, const int *source, int count) {
    for (int i = 0; i < count - 1; i++) target[i] = source[i + 1] - source[i];
}

void example_in_place(short *a, int n) {
    for (int k = n - 1; k > 0; k--) a[k] -= a[k - 1];
}

void unlike_two_arrays(int *target, const int *left, const int *right, int count) {
    for (int i = 0; i < count; i++) target[i] = left[i + 1] - right[i];
}

/* Takes as many differences as there are elements, so the last uses an element past the end. */
void bug_past_the_end(int *target, const int *source, int count) {
    for (int i = 0; i < count; i++) target[i] = source[i + 1] - source[i];
}
