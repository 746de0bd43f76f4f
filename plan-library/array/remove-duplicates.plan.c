/*---
summary = "Drops each element of {items} that equals the one before it, closing up the rest."
family = "array"
shapes = { items = "array[count]" }
requires = ["count >= 1", "sorted(items)"]
specialises = ["filter-in-place"]
---*/
int plan(int *items, int count) {
    int kept = 1;
    for (int i = 1; i < count; i++)
        if (items[i] != items[kept - 1]) items[kept++] = items[i];
    return kept;
}

int variant_by_neighbour(int *items, int count) {
    int kept = 1;
    for (int i = 1; i < count; i++)
        if (items[i] != items[i - 1]) items[kept++] = items[i];
    return kept;
}

int example_last_kept(long *a, int n) {
    int last = 0;
    for (int k = 1; k < n; k++) {
        if (a[last] == a[k]) continue;
        a[++last] = a[k];
    }
    return last + 1;
}

int unlike_remove_value(int *items, int count, int unwanted) {
    int kept = 0;
    for (int i = 0; i < count; i++)
        if (items[i] != unwanted) items[kept++] = items[i];
    return kept;
}

/* Compares the first element with the one before it, which is outside the array. */
int bug_before_the_start(int *items, int count) {
    int kept = 1;
    for (int i = 0; i < count; i++)
        if (items[i] != items[i - 1]) items[kept++] = items[i];
    return kept;
}
