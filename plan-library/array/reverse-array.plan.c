/*---
summary = "Reverses {items} in place."
family = "array"
distinctive = true
alone = true
shapes = { items = "array[count]", source = "array[count]", target = "array[count]" }
uses = ["swap"]
specialises = ["map", "swap-ranges"]
---*/
void plan(int *items, int count) {
    for (int low = 0, high = count - 1; low < high; low++, high--) {
        int held = items[low];
        items[low] = items[high];
        items[high] = held;
    }
}

void variant_mirrored_index(int *items, int count) {
    for (int i = 0; i < count / 2; i++) {
        int held = items[i];
        items[i] = items[count - 1 - i];
        items[count - 1 - i] = held;
    }
}

/* Copies {source} into {target} in reverse order. */
void variant_copy(int *target, const int *source, int count) {
    for (int i = 0; i < count; i++) target[i] = source[count - 1 - i];
}

void example_pointers(char *first, char *end) {
    while (first < --end) {
        *first ^= *end;
        *end ^= *first;
        *first++ ^= *end;
    }
}

void example_recursive(double *a, int n) {
    if (n < 2) return;
    example_recursive(a + 1, n - 2);
    double t = a[0];
    a[0] = a[n - 1];
    a[n - 1] = t;
}

/* Exchanges neighbours, which moves the first element to the end. */
void unlike_rotate(int *items, int count) {
    for (int i = 0; i + 1 < count; i++) {
        int held = items[i];
        items[i] = items[i + 1];
        items[i + 1] = held;
    }
}

/* Exchanges the two halves, each in its old order. */
void unlike_swap_halves(int *items, int count) {
    for (int i = 0; i < count / 2; i++) {
        int held = items[i];
        items[i] = items[count / 2 + i];
        items[count / 2 + i] = held;
    }
}

/* Starts one past the last element. */
void bug_starts_past_the_end(int *items, int count) {
    for (int low = 0, high = count; low < high; low++, high--) {
        int held = items[low];
        items[low] = items[high];
        items[high] = held;
    }
}
