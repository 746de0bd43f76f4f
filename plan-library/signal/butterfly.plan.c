/*---
summary = "Replaces each pair from {left} and {right} with its sum and its difference."
family = "signal"
specialises = ["add-arrays", "subtract-arrays"]
---*/
void plan(float *left, float *right, int count) {
    for (int i = 0; i < count; i++) {
        float sum = left[i] + right[i], difference = left[i] - right[i];
        left[i] = sum;
        right[i] = difference;
    }
}

/* Replaces each pair from {left} and {right} with its sum and its difference, both scaled by {factor}. */
void variant_scaled(float *left, float *right, int count, float factor) {
    for (int i = 0; i < count; i++) {
        float a = factor * left[i], b = factor * right[i];
        left[i] = a + b;
        right[i] = a - b;
    }
}

void example_halves(int *p, int half) {
    for (int *end = p + half; p < end; p++) {
        int u = p[0], v = p[half];
        p[half] = u - v;
        p[0] = v + u;
    }
}

void unlike_sum_only(float *left, const float *right, int count) {
    for (int i = 0; i < count; i++) left[i] += right[i];
}

/* Subtracts an input from itself, so every difference is 0. */
void bug_same_input_twice(float *left, float *right, int count) {
    for (int i = 0; i < count; i++) {
        float sum = left[i] + right[i], difference = left[i] - left[i];
        left[i] = sum;
        right[i] = difference;
    }
}
