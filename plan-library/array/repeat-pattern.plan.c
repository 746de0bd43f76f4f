/*---
summary = "Fills {target} by repeating {pattern}, whose length is {period}."
family = "array"
specialises = ["map"]
---*/
void plan(int *target, int count, const int *pattern, int period) {
    for (int i = 0; i < count; i++) target[i] = pattern[i % period];
}

void example_pointer(char *p, unsigned n, const char *key) {
    for (unsigned k = 0; k != n; k++) *p++ = key[k & 7];
}

void unlike_stretched(int *target, int count, const int *pattern, int period) {
    for (int i = 0; i < count; i++) target[i] = pattern[i / period];
}

/* Writes one element past the end of the target. */
void bug_past_the_end(int *target, int count, const int *pattern, int period) {
    for (int i = 0; i <= count; i++) target[i] = pattern[i % period];
}
