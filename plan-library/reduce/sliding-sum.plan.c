/*---
summary = "Slides a window along {items}, adding to {total} the element that enters and taking off the one that leaves."
family = "reduce"
constants = ["width != 0", "width != 1"]
specialises = ["sum-of-terms"]
---*/
int plan(const int *items, int count, int width) {
    int total = 0;
    for (int i = 0; i < count; i++) total += items[i + width] - items[i];
    return total;
}

/* Slides a window along {items}, keeping the total of its squares in {total}. */
int variant_squares(const int *items, int count, int width) {
    int total = 0;
    for (int i = 0; i < count; i++) total += items[i + width] * items[i + width] - items[i] * items[i];
    return total;
}

void example_moving_average(float *out, const float *in, int n, int k, float sum) {
    for (int at = k; at < n; at++) {
        sum -= in[at - k];
        sum += in[at];
        out[at] = sum / k;
    }
}

int unlike_two_arrays(const int *left, const int *right, int count) {
    int total = 0;
    for (int i = 0; i < count; i++) total += left[i] - right[i];
    return total;
}

/* Slides one place too far, and takes in an element from past the end. */
void bug_past_the_end(float *out, const float *in, int n, int k, float sum) {
    for (int at = k; at <= n; at++) {
        sum -= in[at - k];
        sum += in[at];
        out[at] = sum / k;
    }
}
