/*---
summary = "Subtracts {right} from {left}, element by element, into {target}."
family = "array"
shapes = { left = "sequence[count]", right = "sequence[count]" }
specialises = ["map-in-place"]
---*/
void plan(int *target, const int *left, const int *right, int count) {
    for (int i = 0; i < count; i++) target[i] = left[i] - right[i];
}

/* Fills {target} with the distances between {left} and {right}, element by element. */
void variant_magnitudes(int *target, const int *left, const int *right, int count) {
    for (int i = 0; i < count; i++) target[i] = left[i] > right[i] ? left[i] - right[i] : right[i] - left[i];
}

void example_in_place(float *signal, const float *echo, int n) {
    while (n--) *signal++ -= *echo++;
}

void unlike_sum(int *target, const int *left, const int *right, int count) {
    for (int i = 0; i < count; i++) target[i] = left[i] + right[i];
}

/* Subtracts an array from itself, so every result is 0. */
void bug_same_array_twice(int *target, const int *left, const int *right, int count) {
    for (int i = 0; i < count; i++) target[i] = left[i] - left[i];
}
