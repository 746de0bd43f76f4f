/*---
summary = "Smooths {items} into {average}, which moves {rate} of the way towards each in turn."
family = "signal"
shapes = { items = "sequence[count]" }
specialises = ["recursive-filter"]
---*/
float plan(const float *items, int count, float rate, float average) {
    for (int i = 0; i < count; i++) average += rate * (items[i] - average);
    return average;
}

float variant_weighted(const float *items, int count, float rate, float average) {
    for (int i = 0; i < count; i++) average = (1 - rate) * average + rate * items[i];
    return average;
}

void example_envelope(double *p, const double *end, double k) {
    for (double level = 0; p < end; p++) *p = level = level + (*p - level) * k;
}

float unlike_weighted_sum(const float *items, int count, float rate) {
    float total = 0;
    for (int i = 0; i < count; i++) total += rate * items[i];
    return total;
}

/* Takes a sample from past the end into the average. */
float bug_past_the_end(const float *items, int count, float rate, float average) {
    for (int i = 0; i <= count; i++) average += rate * (items[i] - average);
    return average;
}
