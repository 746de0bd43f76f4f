/*---
summary = "Multiplies the elements of {items} by successive powers of {base}."
family = "signal"
specialises = ["repeated-multiplication"]
---*/
void plan(float *items, int count, float base, float power) {
    for (int i = 0; i < count; i++) {
        items[i] *= power;
        power *= base;
    }
}

void example_decay(double *p, const double *end) {
    for (double gain = 1; p != end; gain = 0.99 * gain) *p++ *= gain;
}

void unlike_one_factor(float *items, int count, float base) {
    for (int i = 0; i < count; i++) items[i] *= base;
}

/* Weights one element past the end. */
void bug_past_the_end(float *items, int count, float base, float power) {
    for (int i = 0; i <= count; i++) {
        items[i] *= power;
        power *= base;
    }
}
