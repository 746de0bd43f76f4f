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

/* Wraps round at the length of the target and not of the pattern, so it reads past the pattern. */
void bug_wrong_period(int *target, int count, const int *pattern, int period) {
    for (int i = 0; i < count; i++) target[i] = pattern[i % count];
}

/* Writes one element past the end of the target. */
void bug_past_the_end(int *target, int count, const int *pattern, int period) {
    for (int i = 0; i <= count; i++) target[i] = pattern[i % period];
}
