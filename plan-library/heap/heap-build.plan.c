/*---
summary = "Makes a heap, calling {any_call_sift} on each parent from the last to the top."
family = "heap"
calls = { any_call_sift = ["sift", "heapify", "sink", "percolate", "downheap", "fixdown", "=heap", "=down", "adjust"] }
specialises = ["for-each"]
uses = ["heap-sift-down"]
---*/
void any_call_sift(int);

void plan(int count) {
    for (int parent = count / 2; parent >= 0; parent--) any_call_sift(parent);
}

void sift_down(double *, int, int), show(double *, int);

void example_countdown(double *a, int n) {
    int k = n >> 1;
    while (k--) sift_down(a, k, n);
}

void unlike_another_call(double *a, int n) {
    for (int k = n / 2; k >= 0; k--) show(a, k);
}

/* Counts up from the last parent, so it never comes to the top, and runs off the heap. */
void bug_counts_up(int count) {
    for (int parent = count / 2; parent >= 0; parent++) any_call_sift(parent);
}
