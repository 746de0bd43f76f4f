/*---
summary = "Sorts {items} by heap sort: makes a heap, then again and again moves its top to the end and restores it with {any_call_sift}."
family = "sort"
uses = ["heap-build", "heap-sift-down", "swap"]
specialises = ["for-each", "copy-array", "map"]
libc = "qsort"
calls = { any_call_swap = ["swap", "exchange"], any_call_heapify = ["sift", "heapify", "sink", "percolate", "downheap", "fixdown", "=heap", "=down", "adjust"] }
---*/
void any_call_build(int *, int);
void any_call_sift(int *);
void any_call_swap(void);
void any_call_heapify(void);
int any_more(void), any_child(int);

void plan(int *items, int top, int count) {
    for (int parent = count / 2; parent >= 0; parent--) any_call_build(items, parent);
    for (int last = count - 1; last > 0; last--) {
        int held = items[top];
        items[top] = items[last];
        items[last] = held;
        any_call_sift(items);
    }
}

/* Sorts the heap {items}: again and again moves its top to the end, and restores it with {any_call_sift}. */
void variant_heap_given(int *items, int top, int count) {
    for (int last = count - 1; last > 0; last--) {
        int held = items[top];
        items[top] = items[last];
        items[last] = held;
        any_call_sift(items);
    }
}

/* Sorts a heap: again and again moves its top to the end with {any_call_swap}, and restores it with {any_call_heapify}. */
void variant_by_calls(void) {
    while (any_more()) {
        any_call_swap();
        any_call_heapify();
    }
}

/* Sorts the heap {items}: again and again moves its top to the end, and sifts the new top down. */
void variant_sifting_in_place(int *items, int top, int count) {
    for (int last = count - 1; last > 0; last--) {
        int held = items[top];
        items[top] = items[last];
        items[last] = held;
        for (int parent = top; any_more();) parent = any_child(2 * parent);
    }
}

void sift_down(double *, int, int), show(int *);

void example_countdown(double *a, int n) {
    for (int k = n >> 1; k--;) sift_down(a, k, n);
    while (--n > 0) {
        double t = a[n];
        a[n] = *a;
        *a = t;
        sift_down(a, 0, n);
    }
}

void unlike_reverses_and_shows(int *a, int n) {
    for (int k = 0; k < n / 2; k++) {
        int t = a[k];
        a[k] = a[n - 1 - k];
        a[n - 1 - k] = t;
        show(a);
    }
}

/* Counts up from the last element, so it runs off the end of the array. */
void bug_counts_up(int *items, int top, int count) {
    for (int last = count - 1; last > 0; last++) {
        int held = items[top];
        items[top] = items[last];
        items[last] = held;
        any_call_sift(items);
    }
}
