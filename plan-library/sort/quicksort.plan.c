/*---
summary = "Sorts {items} by quicksort: partitions it, then recurses into the part on each side."
family = "sort"
uses = ["partition"]
libc = "qsort"
calls = { any_call_partition = ["partition", "partion", "=part", "split", "pivot", "divide"] }
---*/
int any_call_partition(int *);
int any_call(int *);
int any_more(void), any_test(void), any_place(void), any_other_place(void);
int any_start(void), any_end(void);

void plan(int *items, int low, int high) {
    if (low >= high) return;
    any_call_partition(items);
    plan(items, low, any_end());
    plan(items, any_start(), high);
}

void variant_any_helper(int *items, int low, int high) {
    if (low >= high) return;
    int split = any_call(items);
    variant_any_helper(items, low, split - 1);
    variant_any_helper(items, split + 1, high);
}

void variant_partition_in_place(int *items, int low, int high) {
    while (any_more())
        if (any_test()) {
            int a = any_place(), b = any_other_place(), held = items[a];
            items[a] = items[b];
            items[b] = held;
        }
    variant_partition_in_place(items, low, any_end());
    variant_partition_in_place(items, any_start(), high);
}

void variant_from_both_ends(int *items, int low, int high) {
    while (any_more()) {
        while (any_more()) {}
        while (any_more()) {}
    }
    variant_from_both_ends(items, low, any_end());
    variant_from_both_ends(items, any_start(), high);
}

static int partition(double *a, int first, int last) {
    int at = first;
    for (int k = first; k < last; k++)
        if (a[k] < a[last]) {
            double t = a[k];
            a[k] = a[at];
            a[at++] = t;
        }
    double t = a[last];
    a[last] = a[at];
    a[at] = t;
    return at;
}

void example_with_a_helper(double *a, int first, int last) {
    if (first < last) {
        int p = partition(a, first, last);
        example_with_a_helper(a, first, p - 1);
        example_with_a_helper(a, p + 1, last);
    }
}

void example_from_both_ends(int *a, int first, int last) {
    int i = first, j = last, x = a[(first + last) / 2];
    while (i <= j) {
        while (a[i] < x) i++;
        while (x < a[j]) j--;
        if (i <= j) {
            int t = a[i];
            a[i++] = a[j];
            a[j--] = t;
        }
    }
    if (first < j) example_from_both_ends(a, first, j);
    if (i < last) example_from_both_ends(a, i, last);
}

void join(int *, int, int, int);

void unlike_merge_sort(int *a, int first, int last) {
    if (first >= last) return;
    int middle = (first + last) / 2;
    unlike_merge_sort(a, first, middle);
    unlike_merge_sort(a, middle + 1, last);
    join(a, first, middle, last);
}

/* Never sets the lower cursor to the start of the range, so it starts from an unknown place. */
void bug_cursor_not_initialised(int *a, int first, int last) {
    int i, j = last, x = a[(first + last) / 2];
    while (i <= j) {
        while (a[i] < x) i++;
        while (x < a[j]) j--;
        if (i <= j) {
            int t = a[i];
            a[i++] = a[j];
            a[j--] = t;
        }
    }
    if (first < j) bug_cursor_not_initialised(a, first, j);
    if (i < last) bug_cursor_not_initialised(a, i, last);
}
