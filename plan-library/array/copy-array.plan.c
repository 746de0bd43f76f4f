/*---
summary = "Copies {source} into {target}."
family = "array"
shapes = { target = "array[count]", source = "array[count]" }
libc = "memcpy"
specialises = ["map"]
---*/
void plan(int *target, const int *source, int count) {
    for (int i = 0; i < count; i++) target[i] = source[i];
}

/* Copies the rest of {source} into {target}. */
int variant_carrying_on(int *target, const int *source, int from, int to, int end) {
    while (from < end) target[to++] = source[from++];
    return to;
}

void example_string(char *d, const char *s) {
    while ((*d++ = *s++) != 0) {}
}

void example_backwards(long *d, const long *s, unsigned n) {
    while (n--) d[n] = s[n];
}

void example_matrix(int to[][4], int from[][4], int rows) {
    for (int r = 0; r < rows; r++)
        for (int c = 0; c < 4; c++) to[r][c] = from[r][c];
}

void unlike_reversed(int *target, const int *source, int count) {
    for (int i = 0; i < count; i++) target[i] = source[count - 1 - i];
}

void unlike_doubled(int *target, const int *source, int count) {
    for (int i = 0; i < count; i++) target[i] = 2 * source[i];
}

/* Reads and writes one element past the end. */
void bug_past_the_end(int *target, const int *source, int count) {
    for (int i = 0; i <= count; i++) target[i] = source[i];
}
