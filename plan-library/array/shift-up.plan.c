/*---
summary = "Moves elements of {items} up by one place, opening a gap."
family = "array"
specialises = ["copy-array", "map-in-place", "recurrence"]
libc = "memmove"
---*/
void plan(int *items, int from, int count) {
    for (int i = count; i > from; i--) items[i] = items[i - 1];
}

void example_pointer(double *first, double *last) {
    while (last-- > first) last[1] = last[0];
}

void unlike_down(int *items, int from, int count) {
    for (int i = from; i < count - 1; i++) items[i] = items[i + 1];
}

/* Counts up from the top, so it writes ever further past the end. */
void bug_counts_up(int *items, int from, int count) {
    for (int i = count; i > from; i++) items[i] = items[i - 1];
}
