/*---
summary = "Blends {left} and {right} into {target}, with weights that add up to one."
family = "signal"
shapes = { left = "sequence[count]", right = "sequence[count]" }
specialises = ["map-in-place"]
---*/
float any_weight(void);

void plan(float *target, const float *left, const float *right, int count, float share) {
    for (int i = 0; i < count; i++) target[i] = share * left[i] + (1 - share) * right[i];
}

/* Fades between {left} and {right} into {target}, with a weight that changes at each element. */
void variant_changing_weight(float *target, const float *left, const float *right, int count) {
    for (int i = 0; i < count; i++) {
        float share = any_weight();
        target[i] = share * left[i] + (1 - share) * right[i];
    }
}

/* Interpolates from {left} towards {right} by {share}, element by element, into {target}. */
void variant_by_difference(float *target, const float *left, const float *right, int count, float share) {
    for (int i = 0; i < count; i++) target[i] = left[i] + share * (right[i] - left[i]);
}

void example_window(float *out, const float *fresh, const float *window, int n) {
    for (int k = 0; k < n; k++) out[k] = (1 - window[k]) * out[k] + window[k] * fresh[k];
}

void unlike_free_weights(float *target, const float *left, const float *right, int count) {
    for (int i = 0; i < count; i++) target[i] = left[i] * left[i] + right[i] * right[i];
}

/* Blends one input with itself, and never uses the other. */
void bug_same_input_twice(float *target, const float *left, const float *right, int count, float share) {
    for (int i = 0; i < count; i++) target[i] = share * left[i] + (1 - share) * left[i];
}

/* Blends one sample too many, past the end of the buffers. */
void bug_past_the_end(float *target, const float *left, const float *right, int count, float share) {
    for (int i = 0; i <= count; i++) target[i] = share * left[i] + (1 - share) * right[i];
}
