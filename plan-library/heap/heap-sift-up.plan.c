/*---
summary = "Sifts the element at {start} up the heap {items} until its parent outranks it."
family = "heap"
shapes = { items = "array[start + 1]" }
requires = ["start >= 0", "distinct(items)"]
either_order = true
uses = ["swap"]
---*/
int any_more(void), any_test(void);

void plan(int *items, int start) {
    int child = start;
    while (child > 0 && items[(child - 1) / 2] < items[child]) {
        int parent = (child - 1) / 2, held = items[parent];
        items[parent] = items[child];
        items[child] = held;
        child = parent;
    }
}

void variant_moving_parents_down(int *items, int start) {
    int child = start, held = items[start];
    while (child > 0 && items[(child - 1) / 2] < held) {
        items[child] = items[(child - 1) / 2];
        child = (child - 1) / 2;
    }
    items[child] = held;
}

/* Sifts the element at {start} up the heap {heap}, whose top is at 1, until its parent outranks it. */
void variant_top_at_one(int *heap, int start) {
    for (int child = start; child > 1 && heap[child / 2] < heap[child]; child /= 2) {
        int held = heap[child / 2];
        heap[child / 2] = heap[child];
        heap[child] = held;
    }
}

/* Sifts an element up the heap {items}, from {child} to its parent each time. */
void variant_any_order(int *items, int child) {
    while (any_more()) {
        if (any_test()) items[child] = items[(child - 1) / 2];
        child = (child - 1) / 2;
    }
}

void example_counting_from_one(double *a, int k) {
    for (; k > 1 && a[k] < a[k >> 1]; k >>= 1) {
        double t = a[k];
        a[k] = a[k >> 1];
        a[k >> 1] = t;
    }
}

void unlike_among_neighbours(int *items, int child) {
    for (; child > 0 && items[child - 1] < items[child]; child--) {
        int held = items[child - 1];
        items[child - 1] = items[child];
        items[child] = held;
    }
}

/* Copies back the element that it has just overwritten, so the parent is lost. */
void bug_value_lost(int *items, int start) {
    int child = start;
    while (child > 0 && items[(child - 1) / 2] < items[child]) {
        int parent = (child - 1) / 2, held = items[parent];
        items[parent] = items[child];
        items[child] = items[parent];
        child = parent;
    }
}
