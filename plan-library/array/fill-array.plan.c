/*---
summary = "Fills {target} with {filler}."
family = "array"
shapes = { target = "array[count]" }
libc = "memset"
---*/
void plan(int *target, int count, int filler) {
    for (int i = 0; i < count; i++) target[i] = filler;
}

void example_pointer(char *p, char *end) {
    while (p != end) *p++ = ' ';
}

void example_countdown(double *a, int n) {
    do a[--n] = 0.5;
    while (n > 0);
}

void unlike_numbered(int *target, int count) {
    for (int i = 0; i < count; i++) target[i] = i;
}

/* Writes one element past the end. */
void bug_past_the_end(int *target, int count, int filler) {
    for (int i = 0; i <= count; i++) target[i] = filler;
}
