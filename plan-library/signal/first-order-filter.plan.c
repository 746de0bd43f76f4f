/*---
summary = "Filters {input} into {output}, taking from each sample a share of the one before."
family = "signal"
specialises = ["combine"]
---*/
void plan(float *output, const float *input, int count, float share) {
    for (int i = 1; i < count; i++) output[i] = input[i] - share * input[i - 1];
}

void variant_remembered(float *output, const float *input, int count, float share, float previous) {
    for (int i = 0; i < count; i++) {
        float sample = input[i];
        output[i] = sample - share * previous;
        previous = sample;
    }
}

void variant_share_remembered(float *output, const float *input, int count, float share, float owed) {
    for (int i = 0; i < count; i++) {
        float sample = input[i];
        output[i] = sample - owed;
        owed = share * sample;
    }
}

void example_pointers(double *y, const double *x, int n) {
    for (; n--; x++) *y++ = x[1] - x[0] * 0.97;
}

void unlike_feedback(float *output, const float *input, int count, float share) {
    for (int i = 1; i < count; i++) output[i] = input[i] - share * output[i - 1];
}

/* Filters the first sample too, with one from before the buffer. */
void bug_before_the_start(float *output, const float *input, int count, float share) {
    for (int i = 0; i < count; i++) output[i] = input[i] - share * input[i - 1];
}
