/*---
summary = "Filters {input} into {output} through a second-order recursive section."
family = "signal"
shapes = { input = "sequence[count]" }
specialises = ["for-each"]
---*/
float any_output(float, float);
float any_first(float, float, float);
float any_second(float, float);

void plan(float *output, const float *input, int count, float first, float second) {
    for (int i = 0; i < count; i++) {
        float sample = input[i], next = any_first(first, second, sample);
        output[i] = any_output(first, sample);
        second = any_second(first, sample);
        first = next;
    }
}

void example_biquad(float *y, const float *x, int n, float *z, const float *a, const float *b) {
    for (int k = 0; k < n; k++) {
        float out = z[0] + b[0] * x[k];
        z[0] = z[1] + b[1] * x[k] - a[0] * out;
        z[1] = b[2] * x[k] - a[1] * out;
        y[k] = out;
    }
}

void unlike_no_memory(float *output, const float *input, int count, float bias) {
    for (int i = 0; i < count; i++) output[i] = input[i] - bias;
}

/* Filters a sample from past the end, which also spoils the state for the next block. */
void bug_past_the_end(float *output, const float *input, int count, float first, float second) {
    for (int i = 0; i <= count; i++) {
        float sample = input[i], next = any_first(first, second, sample);
        output[i] = any_output(first, sample);
        second = any_second(first, sample);
        first = next;
    }
}
