/*---
summary = "Makes one pass over {items}, exchanging each pair that is out of order."
family = "sort"
either_order = true
uses = ["swap"]
specialises = ["update-some", "swap-ranges"]
---*/
void plan(int *items, int count, int gap) {
    for (int i = 0; i + gap < count; i++)
        if (items[i] > items[i + gap]) {
            int held = items[i];
            items[i] = items[i + gap];
            items[i + gap] = held;
        }
}

void example_odd_pairs(long *a, int n) {
    for (int k = 1; k < n - 1; k += 2) {
        if (a[k + 1] >= a[k]) continue;
        long t = a[k + 1];
        a[k + 1] = a[k];
        a[k] = t;
    }
}

void unlike_every_pair(int *items, int count) {
    for (int i = 0; i + 1 < count; i += 2) {
        int held = items[i];
        items[i] = items[i + 1];
        items[i + 1] = held;
    }
}

/* Compares an element with one past the end. */
void bug_past_the_end(int *items, int count, int gap) {
    for (int i = 0; i + gap <= count; i++)
        if (items[i] > items[i + gap]) {
            int held = items[i];
            items[i] = items[i + gap];
            items[i + gap] = held;
        }
}
