/*---
summary = "Turns {items} into running totals: each element gains all those before it."
family = "array"
shapes = { items = "array[count]", source = "array[count]", totals = "array[count + 1]" }
specialises = ["recurrence", "recursive-filter", "add-arrays"]
---*/
void plan(int *items, int count) {
    for (int i = 1; i < count; i++) items[i] += items[i - 1];
}

/* Fills {totals} with the running totals of {source}. */
void variant_from_the_last_total(int *totals, const int *source, int count) {
    for (int i = 0; i < count; i++) totals[i + 1] = totals[i] + source[i];
}

/* Fills {totals} with the running totals of {source}. */
void variant_carried(int *totals, const int *source, int count) {
    int total = 0;
    for (int i = 0; i < count; i++) {
        total += source[i];
        totals[i] = total;
    }
}

/* Fills {totals} with offsets: for each of {source}, the total of those before it. */
void variant_offsets(int *totals, const int *source, int count) {
    int total = 0;
    for (int i = 0; i < count; i++) {
        int size = source[i];
        totals[i] = total;
        total += size;
    }
}

void example_pointer(long *p, long *last) {
    for (; p < last; p++) p[1] = p[1] + p[0];
}

void unlike_pairs(int *target, const int *source, int count) {
    for (int i = 1; i < count; i++) target[i] = source[i] + source[i - 1];
}

/* Starts at the first element, and so reads the one before the array. */
void bug_reads_before_the_start(int *items, int count) {
    for (int i = 0; i < count; i++) items[i] += items[i - 1];
}
