/*---
summary = "Interleaves {left} and {right} into {target}."
family = "signal"
specialises = ["copy-array"]
different = ["left", "right", "target", "source"]
---*/
void plan(int *target, const int *left, const int *right, int count) {
    for (int i = 0; i < count; i++) {
        target[2 * i] = left[i];
        target[2 * i + 1] = right[i];
    }
}

/* Splits the interleaved {source} into {left} and {right}. */
void variant_split(int *left, int *right, const int *source, int count) {
    for (int i = 0; i < count; i++) {
        left[i] = source[2 * i];
        right[i] = source[2 * i + 1];
    }
}

void example_pointers(short *stereo, const short *l, const short *r, int n) {
    while (n--) {
        *stereo++ = *l++;
        *stereo++ = *r++;
    }
}

void unlike_one_after_the_other(int *target, const int *left, const int *right, int count) {
    for (int i = 0; i < count; i++) {
        target[i] = left[i];
        target[count + i] = right[i];
    }
}
