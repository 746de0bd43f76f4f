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
