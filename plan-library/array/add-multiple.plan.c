/*---
summary = "Adds a multiple of {source} to {target}, element by element."
family = "array"
shapes = { source = "sequence[count]" }
specialises = ["map-in-place"]
---*/
void plan(double *target, const double *source, int count, double factor) {
    for (int i = 0; i < count; i++) target[i] += factor * source[i];
}

/* Subtracts a multiple of {source} from {target}, element by element. */
void variant_subtract(double *target, const double *source, int count, double factor) {
    for (int i = 0; i < count; i++) target[i] -= factor * source[i];
}

void example_pointers(float *y, const float *x, int n, float gain) {
    for (; n--; y++) *y = *x++ * gain + *y;
}

void unlike_scaled_copy(double *target, const double *source, int count, double factor) {
    for (int i = 0; i < count; i++) target[i] = factor * source[i];
}

/* Starts from 1, as the formula on paper does, so the first element is never updated. */
void bug_first_left_out(double *target, const double *source, int count, double factor) {
    for (int i = 1; i < count; i++) target[i] += factor * source[i];
}

/* Updates one element past the end of the target. */
void bug_past_the_end(double *target, const double *source, int count, double factor) {
    for (int i = 0; i <= count; i++) target[i] += factor * source[i];
}
