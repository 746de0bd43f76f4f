/*---
summary = "Sorts {items} by insertion among elements that are {gap} apart, for one gap after another."
family = "sort"
either_order = true
specialises = ["insertion-sort"]
uses = ["swap"]
libc = "qsort"
---*/
int any_more(void);
int any_gap(void);

void plan(int *items, int count) {
    while (any_more()) {
        int gap = any_gap();
        for (int next = gap; next < count; next++) {
            int held = items[next], i = next;
            for (; i >= gap && items[i - gap] > held; i -= gap) items[i] = items[i - gap];
            items[i] = held;
        }
    }
}

void variant_by_exchanges(int *items, int count) {
    while (any_more()) {
        int gap = any_gap();
        for (int next = gap; next < count; next++)
            for (int i = next; i >= gap && items[i - gap] > items[i]; i -= gap) {
                int held = items[i];
                items[i] = items[i - gap];
                items[i - gap] = held;
            }
    }
}

void example_thirds(double *a, int n, int h) {
    while ((h /= 3) > 0)
        for (int k = h; k < n; k++) {
            double x = a[k];
            int j = k - h;
            while (j >= 0 && x < a[j]) {
                a[j + h] = a[j];
                j -= h;
            }
            a[j + h] = x;
        }
}

void unlike_neighbours_only(int *items, int count) {
    for (int next = 1; next < count; next++) {
        int held = items[next], i = next;
        for (; i > 0 && items[i - 1] > held; i--) items[i] = items[i - 1];
        items[i] = held;
    }
}

/* Steps the length and not the element to insert, so it never finishes. */
void bug_wrong_counter(int *items, int count) {
    while (any_more()) {
        int gap = any_gap();
        for (int next = gap; next < count; count++) {
            int held = items[next], i = next;
            for (; i >= gap && items[i - gap] > held; i -= gap) items[i] = items[i - gap];
            items[i] = held;
        }
    }
}

/* Never narrows the gap, so it repeats the same pass for ever. */
void bug_never_shrinks(double *a, int n, int h) {
    while ((h /= 1) > 0)
        for (int k = h; k < n; k++) {
            double x = a[k];
            int j = k - h;
            while (j >= 0 && x < a[j]) {
                a[j + h] = a[j];
                j -= h;
            }
            a[j + h] = x;
        }
}
