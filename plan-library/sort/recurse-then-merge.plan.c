/*---
summary = "Divides and conquers {items}: recurses into each half, then joins the halves, as merge sort does."
family = "sort"
---*/
void any_call(int *, int);

void plan(int *items, int low, int high) {
    if (low >= high) return;
    int middle = (low + high) / 2;
    plan(items, low, middle);
    plan(items, middle + 1, high);
    any_call(items, middle);
}

void variant_by_length(int *items, int count) {
    if (count < 2) return;
    int half = count / 2;
    variant_by_length(items, half);
    variant_by_length(items + half, count - half);
    any_call(items, half);
}

void join(double *, int, int, int);

void example_safe_middle(double *a, int l, int r) {
    if (l < r) {
        int m = l + (r - l) / 2;
        example_safe_middle(a, l, m);
        example_safe_middle(a, m + 1, r);
        join(a, l, m, r);
    }
}

void unlike_one_half(double *a, int l, int r) {
    if (l < r) {
        unlike_one_half(a, l, (l + r) / 2);
        join(a, l, (l + r) / 2, r);
    }
}
