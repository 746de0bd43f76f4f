/*---
summary = "Sorts {items} by inserting each element into the sorted part before it."
family = "sort"
distinctive = true
shapes = { items = "array[count]" }
trace = "arrangements"
either_order = true
libc = "qsort"
specialises = ["insert-in-order", "sink-by-exchanges", "shift-up"]
---*/
int any_position(const int *, int, int);

void plan(int *items, int count) {
    for (int next = 1; next < count; next++) {
        int held = items[next], i = next;
        while (i > 0 && items[i - 1] > held) {
            items[i] = items[i - 1];
            i--;
        }
        items[i] = held;
    }
}

void variant_by_exchanges(int *items, int count) {
    for (int next = 1; next < count; next++)
        for (int i = next; i > 0 && items[i - 1] > items[i]; i--) {
            int held = items[i];
            items[i] = items[i - 1];
            items[i - 1] = held;
        }
}

void variant_place_found_first(int *items, int count) {
    for (int next = 1; next < count; next++) {
        int held = items[next], place = any_position(items, next, held), i = next;
        for (; i > place; i--) items[i] = items[i - 1];
        items[i] = held;
    }
}

/* Sorts {items} by inserting each element into the sorted part after it. */
void variant_from_the_end(int *items, int count) {
    for (int next = count - 2; next >= 0; next--) {
        int held = items[next], i = next;
        while (i < count - 1 && items[i + 1] < held) {
            items[i] = items[i + 1];
            i++;
        }
        items[i] = held;
    }
}

void example_recursive(int *a, int n) {
    if (n < 2) return;
    example_recursive(a, n - 1);
    int x = a[n - 1], j;
    for (j = n - 2; j >= 0 && x > a[j]; j--) a[j + 1] = a[j];
    a[j + 1] = x;
}

int strcmp(const char *, const char *);

void example_strings(const char **first, const char **end) {
    for (const char **p = first + 1; p < end; p++) {
        const char *word = *p, **q = p;
        for (; q != first && strcmp(q[-1], word) > 0; q--) *q = q[-1];
        *q = word;
    }
}

/* Moves every element to the front whatever its value, which reverses the array. */
void unlike_move_to_front(int *items, int count) {
    for (int next = 1; next < count; next++) {
        int held = items[next];
        for (int i = next; i > 0; i--) items[i] = items[i - 1];
        items[0] = held;
    }
}

/* Goes on past the first place, and so reads the element before the array. */
void bug_before_the_start(int *items, int count) {
    for (int next = 1; next < count; next++) {
        int held = items[next], i = next;
        while (i >= 0 && items[i - 1] > held) {
            items[i] = items[i - 1];
            i--;
        }
        items[i] = held;
    }
}
