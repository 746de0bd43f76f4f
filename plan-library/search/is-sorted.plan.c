/*---
summary = "Checks whether {items} is in order, stopping at the first pair of neighbours that is not."
family = "search"
shapes = { items = "array[count]" }
specialises = ["linear-search", "compare-arrays"]
alone = true
---*/
int plan(const int *items, int count) {
    for (int i = 1; i < count; i++)
        if (items[i - 1] > items[i]) return 0;
    return 1;
}

/* Checks whether {items} is in descending order, stopping at the first pair of neighbours that is not. */
int variant_descending(const int *items, int count) {
    for (int i = 1; i < count; i++)
        if (items[i - 1] < items[i]) return 0;
    return 1;
}

int example_pointer(const double *p, const double *last) {
    while (p < last && p[0] <= p[1]) p++;
    return p == last;
}

int unlike_first_is_least(const int *a, int n) {
    for (int i = 1; i < n; i++)
        if (a[0] > a[i]) return 0;
    return 1;
}

/* Compares the last element with one past the end. */
int bug_past_the_end(const int *items, int count) {
    for (int i = 0; i < count; i++)
        if (items[i] > items[i + 1]) return 0;
    return 1;
}
