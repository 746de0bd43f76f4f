/*---
summary = "Filters {input} recursively: each element of {output} takes in a share of the one before."
family = "signal"
shapes = { input = "sequence[count]" }
specialises = ["recurrence", "add-multiple", "horner"]
---*/
float any_output(float, float);
float any_result(float, float);

void plan(float *output, const float *input, int count, float share) {
    for (int i = 1; i < count; i++) output[i] = input[i] + share * output[i - 1];
}

/* Filters {input} recursively into {output}, keeping the last result in {state}. */
void variant_with_state(float *output, const float *input, int count, float share, float state) {
    for (int i = 0; i < count; i++) {
        float sample = input[i];
        output[i] = any_output(state, sample);
        state = sample + share * state;
    }
}

/* Filters {input} recursively into {output}, keeping a share of the last result in {state}. */
void variant_with_scaled_state(float *output, const float *input, int count, float share, float state) {
    for (int i = 0; i < count; i++) {
        float sample = input[i];
        output[i] = any_output(state, sample);
        state = share * any_result(state, sample);
    }
}

void example_in_place(double *x, int n) {
    for (int k = 1; k < n; k++) x[k] += 0.85 * x[k - 1];
}

void unlike_no_feedback(float *output, const float *input, int count, float share) {
    for (int i = 1; i < count; i++) output[i] = input[i] + share * input[i - 1];
}

void example_carried(short *out, const float *in, int n, float last) {
    while (n--) {
        last = *in++ + 0.9f * last;
        *out++ = (short)(last * 32767);
    }
}

/* Filters the first sample too, with a result from before the buffer. */
void bug_before_the_start(float *output, const float *input, int count, float share) {
    for (int i = 0; i < count; i++) output[i] = input[i] + share * output[i - 1];
}
