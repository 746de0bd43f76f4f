/*---
summary = "Filters {input} into {output}: each result is a sum of neighbouring samples, weighted by {taps}."
family = "signal"
uses = ["dot-product"]
specialises = ["map", "matrix-vector-product"]
---*/
int any_scaling(int);

void plan(int *output, const int *input, int count, const int *taps, int order) {
    for (int i = 0; i < count; i++) {
        int total = 0;
        for (int k = 0; k < order; k++) total += taps[k] * input[i - k];
        output[i] = any_scaling(total);
    }
}

/* Correlates {input} with {taps} into {output}: one dot product for each lag. */
void variant_correlation(int *output, const int *input, int count, const int *taps, int order) {
    for (int i = 0; i < count; i++) {
        int total = 0;
        for (int k = 0; k < order; k++) total += taps[k] * input[i + k];
        output[i] = any_scaling(total);
    }
}

void example_pointers(float *y, const float *x, int n, const float *h) {
    for (; n > 0; n--, x++) {
        float acc = 0;
        for (int k = 0; k < 8; k++) acc += x[-k] * h[k];
        *y++ = acc;
    }
}

void unlike_matrix_rows(int *output, const int *matrix, int rows, const int *vector, int columns) {
    for (int i = 0; i < rows; i++) {
        int total = 0;
        for (int k = 0; k < columns; k++) total += vector[k] * matrix[i * columns + k];
        output[i] = total;
    }
}

/* Steps the sample in the loop over taps, which therefore runs off the buffer. */
void bug_wrong_counter(int *output, const int *input, int count, const int *taps, int order) {
    for (int i = 0; i < count; i++) {
        int total = 0;
        for (int k = 0; k < order; i++) total += taps[k] * input[i - k];
        output[i] = any_scaling(total);
    }
}
