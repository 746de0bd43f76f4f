/*---
summary = "Moves elements of {items} down by one place, closing a gap."
family = "array"
specialises = ["copy-array", "map-in-place", "recurrence"]
libc = "memmove"
---*/
void plan(int *items, int from, int count) {
    for (int i = from; i < count - 1; i++) items[i] = items[i + 1];
}

void example_pointer(char *p) {
    for (; *p; p++) *p = p[1];
}

void example_from_the_next(long *a, int at, int n) {
    while (++at < n) a[at - 1] = a[at];
}

void unlike_up(int *items, int from, int count) {
    for (int i = count; i > from; i--) items[i] = items[i - 1];
}

void unlike_another_array(int *target, const int *source, int count) {
    for (int i = 0; i < count; i++) target[i] = source[i + 1];
}

/* Counts down from the gap, so it smears one element over those before it, and runs off the start. */
void bug_counts_down(int *items, int from, int count) {
    for (int i = from; i < count - 1; i--) items[i] = items[i + 1];
}
