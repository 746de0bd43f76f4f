/*---
summary = "Keeps in {best} the few of {items} that rank highest, in order, inserting each that beats the last of them."
family = "sort"
shapes = { items = "sequence[count]" }
either_order = true
uses = ["insert-in-order"]
---*/
void plan(int *best, int kept, const int *items, int count) {
    for (int next = 0; next < count; next++) {
        int item = items[next];
        if (item > best[kept - 1]) {
            int i = kept - 1;
            for (; i > 0 && best[i - 1] < item; i--) best[i] = best[i - 1];
            best[i] = item;
        }
    }
}

void example_three_fastest(float podium[3], const float *times, const float *end) {
    for (; times < end; times++) {
        if (*times >= podium[2]) continue;
        int k = 1;
        for (; k >= 0 && *times < podium[k]; k--) podium[k + 1] = podium[k];
        podium[k + 1] = *times;
    }
}

void unlike_sorts_all(int *items, int count) {
    for (int next = 1; next < count; next++) {
        int held = items[next], i = next;
        for (; i > 0 && items[i - 1] > held; i--) items[i] = items[i - 1];
        items[i] = held;
    }
}

/* Ranks an item from past the end. */
void bug_past_the_end(int *best, int kept, const int *items, int count) {
    for (int next = 0; next <= count; next++) {
        int item = items[next];
        if (item > best[kept - 1]) {
            int i = kept - 1;
            for (; i > 0 && best[i - 1] < item; i--) best[i] = best[i - 1];
            best[i] = item;
        }
    }
}
