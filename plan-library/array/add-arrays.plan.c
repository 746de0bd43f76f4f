/*---
summary = "Adds {source} to {target}, element by element."
family = "array"
shapes = { source = "sequence[count]", left = "sequence[count]", right = "sequence[count]" }
specialises = ["map-in-place"]
---*/
void plan(int *target, const int *source, int count) {
    for (int i = 0; i < count; i++) target[i] += source[i];
}

/* Adds {left} and {right}, element by element, into {target}. */
void variant_into_a_third(int *target, const int *left, const int *right, int count) {
    for (int i = 0; i < count; i++) target[i] = left[i] + right[i];
}

void example_pointers(float *mix, const float *voice, int n) {
    for (; n > 0; n--, mix++) *mix = *voice++ + *mix;
}

void unlike_one_amount(int *target, const int *source, int count) {
    for (int i = 0; i < count; i++) target[i] += source[0];
}

/* Adds one pair too many, and writes the sum past the end of the target. */
void bug_past_the_end(int *target, const int *left, const int *right, int count) {
    for (int i = 0; i <= count; i++) target[i] = left[i] + right[i];
}
