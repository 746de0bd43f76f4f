/*---
summary = "Divides and conquers {items}: splits the range by a call, then recurses into each side, as quicksort does."
family = "sort"
---*/
int any_call(int *, int, int);

void plan(int *items, int low, int high) {
    if (low >= high) return;
    int split = any_call(items, low, high);
    plan(items, low, split - 1);
    plan(items, split + 1, high);
}

int place_pivot(double *, int, int);

void example_right_side_first(double *a, int l, int r) {
    if (l < r) {
        int p = place_pivot(a, l, r);
        example_right_side_first(a, 1 + p, r);
        example_right_side_first(a, l, p - 1);
    }
}

void unlike_one_side(double *a, int l, int r) {
    if (l < r) unlike_one_side(a, l, place_pivot(a, l, r) - 1);
}
