/*---
summary = "Fills {target} with the larger of {left} and {right}, element by element."
family = "array"
shapes = { left = "sequence[count]", right = "sequence[count]" }
specialises = ["map-in-place"]
---*/
void plan(int *target, const int *left, const int *right, int count) {
    for (int i = 0; i < count; i++) target[i] = left[i] > right[i] ? left[i] : right[i];
}

/* Fills {target} with the smaller of {left} and {right}, element by element. */
void variant_smaller(int *target, const int *left, const int *right, int count) {
    for (int i = 0; i < count; i++) target[i] = left[i] < right[i] ? left[i] : right[i];
}

void example_peaks(float *peak, const float *now, int n) {
    for (; n--; peak++, now++) *peak = *peak >= *now ? *peak : *now;
}

void unlike_chosen_by_sign(int *target, const int *left, const int *right, int count) {
    for (int i = 0; i < count; i++) target[i] = left[i] > 0 ? left[i] : right[i];
}

/* Compares an element with itself, so the same array always wins. */
void bug_same_array_twice(int *target, const int *left, const int *right, int count) {
    for (int i = 0; i < count; i++) target[i] = left[i] > left[i] ? left[i] : right[i];
}
