/*---
summary = "Multiplies each element of {items} by {factor}."
family = "array"
shapes = { source = "sequence[count]" }
constants = ["factor != 1"]
specialises = ["map-in-place"]
---*/
void plan(double *items, int count, double factor) {
    for (int i = 0; i < count; i++) items[i] *= factor;
}

/* Divides each element of {items} by {divisor}. */
void variant_divide(double *items, int count, double divisor) {
    for (int i = 0; i < count; i++) items[i] /= divisor;
}

/* Fills {target} with {source}, multiplied by {factor}. */
void variant_copy(double *target, const double *source, int count, double factor) {
    for (int i = 0; i < count; i++) target[i] = source[i] * factor;
}

/* Fills {target} with {source}, divided by {divisor}. */
void variant_divided_copy(double *target, const double *source, int count, double divisor) {
    for (int i = 0; i < count; i++) target[i] = source[i] / divisor;
}

void example_pointer(float *p, float *end) {
    for (; p != end; p++) *p = 0.5f * *p;
}

void unlike_squares(double *items, int count) {
    for (int i = 0; i < count; i++) items[i] *= items[i];
}

/* Starts from 1, so the first element is never scaled. */
void bug_first_left_out(double *items, int count, double factor) {
    for (int i = 1; i < count; i++) items[i] *= factor;
}

/* Scales one element past the end. */
void bug_past_the_end(double *items, int count, double factor) {
    for (int i = 0; i <= count; i++) items[i] *= factor;
}
