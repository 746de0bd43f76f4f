/*---
summary = "Sorts the heap {items}: exchanges the top with the last element, and restores the shorter heap, over and over."
family = "heap"
specialises = ["heap-build"]
uses = ["swap", "heap-sift-down"]
libc = "qsort"
---*/
void any_call(int *, int);

void plan(int *items, int count) {
    for (int last = count - 1; last > 0; last--) {
        int top = items[0];
        items[0] = items[last];
        items[last] = top;
        any_call(items, last);
    }
}

void sift(double *, int, int);

void example_countdown(double *a, int n) {
    while (--n > 0) {
        double t = a[n];
        a[n] = *a;
        *a = t;
        sift(a, 0, n);
    }
}

void unlike_no_exchange(double *a, int n) {
    for (int k = n / 2; k >= 0; k--) sift(a, k, n);
}
