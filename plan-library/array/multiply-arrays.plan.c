/*---
summary = "Multiplies {left} by {right}, element by element, into {target}."
family = "array"
shapes = { left = "sequence[count]", right = "sequence[count]" }
specialises = ["map-in-place"]
---*/
void plan(int *target, const int *left, const int *right, int count) {
    for (int i = 0; i < count; i++) target[i] = left[i] * right[i];
}

void example_window(float *frame, const float *window, int n) {
    while (n--) *frame++ *= *window++;
}

void unlike_one_factor(int *target, const int *left, const int *right, int count) {
    for (int i = 0; i < count; i++) target[i] = left[i] * right[0];
}

/* Multiplies one array by itself, and never uses the other. */
void bug_same_array_twice(int *target, const int *left, const int *right, int count) {
    for (int i = 0; i < count; i++) target[i] = left[i] * left[i];
}

/* Multiplies one pair too many, and writes the product past the end. */
void bug_past_the_end(int *target, const int *left, const int *right, int count) {
    for (int i = 0; i <= count; i++) target[i] = left[i] * right[i];
}
