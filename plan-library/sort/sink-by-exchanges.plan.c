/*---
summary = "Moves an element of {items} back, by exchanges, until it is in order."
family = "sort"
either_order = true
uses = ["swap"]
specialises = ["shift-up", "swap-ranges", "is-sorted"]
---*/
void plan(int *items, int place) {
    for (int i = place; i > 0 && items[i - 1] > items[i]; i--) {
        int held = items[i];
        items[i] = items[i - 1];
        items[i - 1] = held;
    }
}

void example_pointer(double *first, double *p) {
    while (p > first) {
        if (p[0] <= p[-1]) break;
        double t = p[-1];
        p[-1] = p[0];
        *p-- = t;
    }
}

void unlike_to_the_front(int *items, int place) {
    for (int i = place; i > 0; i--) {
        int held = items[i];
        items[i] = items[i - 1];
        items[i - 1] = held;
    }
}

/* Goes on past the first place, and so reads the element before the array. */
void bug_before_the_start(int *items, int place) {
    for (int i = place; i >= 0 && items[i - 1] > items[i]; i--) {
        int held = items[i];
        items[i] = items[i - 1];
        items[i - 1] = held;
    }
}

/* Moves up where it should move back, and so runs off the end. */
void bug_counts_up(int *items, int place) {
    for (int i = place; i > 0 && items[i - 1] > items[i]; i++) {
        int held = items[i];
        items[i] = items[i - 1];
        items[i - 1] = held;
    }
}
