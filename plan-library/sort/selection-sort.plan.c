/*---
summary = "Sorts {items} by selecting the element that belongs in each place in turn."
family = "sort"
distinctive = true
shapes = { items = "array[count]" }
trace = "arrangements"
either_order = true
uses = ["minimum", "maximum", "swap"]
libc = "qsort"
specialises = ["map"]
---*/
void plan(int *items, int count) {
    for (int place = 0; place < count - 1; place++) {
        int least = place;
        for (int i = place + 1; i < count; i++)
            if (items[i] < items[least]) least = i;
        int held = items[place];
        items[place] = items[least];
        items[least] = held;
    }
}

void variant_from_the_end(int *items, int count) {
    for (int place = count - 1; place > 0; place--) {
        int greatest = 0;
        for (int i = 1; i <= place; i++)
            if (items[i] > items[greatest]) greatest = i;
        int held = items[place];
        items[place] = items[greatest];
        items[greatest] = held;
    }
}

/* Sorts {items} by exchanging the element in each place with every later one that belongs before it. */
void variant_exchanging_at_once(int *items, int count) {
    for (int place = 0; place < count - 1; place++)
        for (int i = place + 1; i < count; i++)
            if (items[i] < items[place]) {
                int held = items[place];
                items[place] = items[i];
                items[i] = held;
            }
}

void variant_exchange_only_if_needed(int *items, int count) {
    for (int place = 0; place < count - 1; place++) {
        int least = place;
        for (int i = place + 1; i < count; i++)
            if (items[i] < items[least]) least = i;
        if (least != place) {
            int held = items[place];
            items[place] = items[least];
            items[least] = held;
        }
    }
}

void example_keeping_the_value(long *a, int n) {
    for (; n > 1; a++, n--) {
        long top = *a, *at = a;
        for (long *p = a + n - 1; p != a; p--)
            if (*p > top) top = *(at = p);
        *at = *a;
        *a = top;
    }
}

/* Compares neighbours: a bubble sort. */
void unlike_neighbours(int *items, int count) {
    for (int place = 0; place < count - 1; place++)
        for (int i = count - 1; i > place; i--)
            if (items[i] < items[i - 1]) {
                int held = items[i];
                items[i] = items[i - 1];
                items[i - 1] = held;
            }
}

/* Compares with the element in the place, and not with the least so far. */
void bug_compares_with_the_place(int *items, int count) {
    for (int place = 0; place < count - 1; place++) {
        int least = place;
        for (int i = place + 1; i < count; i++)
            if (items[i] < items[place]) least = i;
        int held = items[place];
        items[place] = items[least];
        items[least] = held;
    }
}
