/*---
summary = "Sorts {items} by exchanging neighbours that are out of order."
family = "sort"
distinctive = true
shapes = { items = "array[count]" }
trace = "arrangements"
either_order = true
uses = ["swap"]
libc = "qsort"
specialises = ["fixed-point", "exchange-pass"]
---*/
int any_order(int, int);

void plan(int *items, int count) {
    for (int pass = 0; pass < count - 1; pass++)
        for (int i = 0; i < count - 1 - pass; i++)
            if (items[i] > items[i + 1]) {
                int held = items[i];
                items[i] = items[i + 1];
                items[i + 1] = held;
            }
}

void variant_from_the_end(int *items, int count) {
    for (int pass = 0; pass < count - 1; pass++)
        for (int i = count - 1; i > pass; i--)
            if (items[i - 1] > items[i]) {
                int held = items[i];
                items[i] = items[i - 1];
                items[i - 1] = held;
            }
}

void variant_any_order(int *items, int count) {
    for (int pass = 0; pass < count - 1; pass++)
        for (int i = 0; i < count - 1 - pass; i++)
            if (any_order(items[i], items[i + 1])) {
                int held = items[i];
                items[i] = items[i + 1];
                items[i + 1] = held;
            }
}

void example_until_calm(double *a, unsigned n) {
    int moved;
    do {
        moved = 0;
        for (double *p = a + 1; p < a + n; p++)
            if (p[-1] < *p) {
                double t = *p;
                *p = p[-1];
                p[-1] = t;
                moved = 1;
            }
    } while (moved);
}

struct runner { int bib; float time; };

void example_records(struct runner field[12]) {
    for (int last = 11; last > 0; last--)
        for (int k = 0; k < last; k++)
            if (field[k + 1].time < field[k].time) {
                struct runner t = field[k];
                field[k] = field[k + 1];
                field[k + 1] = t;
            }
}

/* Exchanges neighbours too, but sinks each element into the sorted part: an insertion sort. */
void unlike_sinking(int *items, int count) {
    for (int next = 1; next < count; next++)
        for (int i = next; i > 0 && items[i - 1] > items[i]; i--) {
            int held = items[i];
            items[i] = items[i - 1];
            items[i - 1] = held;
        }
}

/* Compares the last element with the one past the end. */
void bug_reads_past_the_end(int *items, int count) {
    for (int pass = 0; pass < count - 1; pass++)
        for (int i = 0; i < count - pass; i++)
            if (items[i] > items[i + 1]) {
                int held = items[i];
                items[i] = items[i + 1];
                items[i + 1] = held;
            }
}
