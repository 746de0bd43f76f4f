/*---
summary = "Sifts the element at {start} down the heap {items} until no child outranks it."
family = "heap"
distinctive = true
shapes = { items = "array[count]", heap = "array[count]" }
requires = [
    "count >= 1", "start >= 0", "start <= count / 4", "distinct(items)", "heap(items, start)",
    "distinct(heap)", "heap(heap, 0)", "absent(heap, sinking)",
]
either_order = true
uses = ["swap"]
---*/
int any_more(void), any_test(void), any_child(int), any_larger_child(int);

void plan(int *items, int count, int start) {
    int parent = start;
    while (2 * parent + 1 < count) {
        int child = 2 * parent + 1;
        if (child + 1 < count && items[child + 1] > items[child]) child++;
        if (items[parent] >= items[child]) break;
        int held = items[parent];
        items[parent] = items[child];
        items[child] = held;
        parent = child;
    }
}

/* Sifts the top of {heap} down until no child outranks it. */
void variant_from_the_top(int *heap, int count) {
    int parent = 0, held = heap[0];
    while (2 * parent + 1 < count) {
        int child = 2 * parent + 1;
        if (child + 1 < count && heap[child + 1] > heap[child]) child++;
        if (held >= heap[child]) break;
        heap[parent] = heap[child];
        parent = child;
    }
    heap[parent] = held;
}

/* Moves the gap at the top of {heap} down to where {sinking} belongs. */
int variant_gap(int *heap, int count, int sinking) {
    int parent = 0;
    while (2 * parent + 1 < count) {
        int child = 2 * parent + 1;
        if (child + 1 < count && heap[child + 1] > heap[child]) child++;
        if (sinking >= heap[child]) break;
        heap[parent] = heap[child];
        parent = child;
    }
    return parent;
}

/* Sifts {sinking} down from the top of {heap} until no child outranks it. */
void variant_new_top(int *heap, int count, int sinking) {
    for (int parent = 0;;) {
        int child = 2 * parent + 1;
        if (child + 1 < count && heap[child + 1] > heap[child]) child++;
        if (child >= count || sinking >= heap[child]) {
            heap[parent] = sinking;
            return;
        }
        heap[parent] = heap[child];
        parent = child;
    }
}

/* Sifts an element down the heap {items}, from {parent} to one of its children each time. */
void variant_any_order(int *items, int parent) {
    while (any_more()) {
        if (any_test()) items[parent] = items[any_larger_child(2 * parent)];
        parent = any_child(2 * parent);
    }
}

struct queue { int *slots; int size; };

void example_recursive(struct queue *q, int i) {
    int least = i, l = 2 * i + 1, r = l + 1;
    if (l < q->size && q->slots[l] < q->slots[least]) least = l;
    if (r < q->size && q->slots[r] < q->slots[least]) least = r;
    if (least == i) return;
    int t = q->slots[i];
    q->slots[i] = q->slots[least];
    q->slots[least] = t;
    example_recursive(q, least);
}

void example_counting_from_one(double *a, int k, int n) {
    double x = a[k];
    for (int j; (j = k << 1) <= n; k = j) {
        j += j < n && a[j] < a[j + 1];
        if (x >= a[j]) break;
        a[k] = a[j];
    }
    a[k] = x;
}

/* Climbs towards the top. */
void unlike_sift_up(int *items, int child) {
    while (child > 0 && items[(child - 1) / 2] < items[child]) {
        int parent = (child - 1) / 2, held = items[parent];
        items[parent] = items[child];
        items[child] = held;
        child = parent;
    }
}

/* Looks at a second child that may lie past the end. */
void bug_second_child_past_the_end(int *items, int count, int start) {
    int parent = start;
    while (2 * parent + 1 < count) {
        int child = 2 * parent + 1;
        if (child + 1 <= count && items[child + 1] > items[child]) child++;
        if (items[parent] >= items[child]) break;
        int held = items[parent];
        items[parent] = items[child];
        items[child] = held;
        parent = child;
    }
}
