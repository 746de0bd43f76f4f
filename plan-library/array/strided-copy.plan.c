/*---
summary = "Copies one element in every {stride} of {source} into {target}."
family = "array"
constants = ["stride >= 2"]
specialises = ["map"]
---*/
void plan(int *target, const int *source, int count, int stride) {
    for (int i = 0; i < count; i++) target[i] = source[i * stride];
}

/* Spreads {source} out over {target}, one element in every {stride}. */
void variant_spread(int *target, const int *source, int count, int stride) {
    for (int i = 0; i < count; i++) target[i * stride] = source[i];
}

void example_channel(float *mono, const float *frames, int n, int channels, int which) {
    for (frames += which; n--; frames += channels) *mono++ = *frames;
}

void unlike_every_element(int *target, const int *source, int count) {
    for (int i = 0; i < count; i++) target[i] = source[i];
}

/* Counts down from the first element, so it reads and writes before the arrays. */
void bug_runs_backwards(int *target, const int *source, int count, int stride) {
    for (int i = 0; i < count; i--) target[i] = source[i * stride];
}

/* Indexes by the length, so it copies the same value each time, from past the end. */
void bug_same_element(int *target, const int *source, int count, int stride) {
    for (int i = 0; i < count; i++) target[i] = source[count * stride];
}
