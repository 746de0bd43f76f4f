/*---
summary = "Compares {left} with {right}, element by element, up to their first difference."
family = "search"
shapes = { left = "sequence[count]", right = "sequence[count]" }
specialises = ["linear-search"]
alone = true
---*/
int plan(const int *left, const int *right, int count) {
    for (int i = 0; i < count; i++)
        if (left[i] != right[i]) return 0;
    return 1;
}

/* Orders {left} against {right} by the first pair of elements that differ. */
int variant_three_way(const int *left, const int *right, int count) {
    for (int i = 0; i < count; i++) {
        if (left[i] < right[i]) return -1;
        if (left[i] > right[i]) return 1;
    }
    return 0;
}

int example_common_prefix(const double *a, const double *b, int n) {
    int same = 0;
    while (same < n && *a++ == *b++) same++;
    return same;
}

int unlike_all_equal_to_the_first(const int *items, int count) {
    for (int i = 1; i < count; i++)
        if (items[i] != items[0]) return 0;
    return 1;
}

/* Compares one pair too many, so equal arrays can seem to differ. */
int bug_past_the_end(const int *left, const int *right, int count) {
    for (int i = 0; i <= count; i++)
        if (left[i] != right[i]) return 0;
    return 1;
}

/* Compares an array with itself, so any two seem equal. */
int bug_with_itself(const int *left, const int *right, int count) {
    for (int i = 0; i < count; i++)
        if (left[i] != left[i]) return 0;
    return 1;
}
