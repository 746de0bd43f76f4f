/*---
summary = "Finds the largest total of any run of {items}, leaving it in {best}."
family = "dynamic"
shapes = { items = "sequence[count]" }
requires = ["count >= 1"]
specialises = ["sum"]
uses = ["maximum"]
---*/
int plan(const int *items, int count) {
    int best = items[0], run = 0;
    for (int i = 0; i < count; i++) {
        run = run + items[i] > items[i] ? run + items[i] : items[i];
        if (run > best) best = run;
    }
    return best;
}

int variant_reset(const int *items, int count) {
    int best = items[0], run = 0;
    for (int i = 0; i < count; i++) {
        run += items[i];
        if (run > best) best = run;
        if (run < 0) run = 0;
    }
    return best;
}

long example_pointer(const long *p, const long *end) {
    long top = *p, sum = 0;
    for (; p < end; p++) {
        sum += *p;
        top = top < sum ? sum : top;
        sum = sum > 0 ? sum : 0;
    }
    return top;
}

int unlike_largest_prefix(const int *items, int count) {
    int best = items[0], run = 0;
    for (int i = 0; i < count; i++) {
        run += items[i];
        if (run > best) best = run;
    }
    return best;
}

/* Starts the best total from 0, so it is wrong when every element is negative. */
int bug_zero_start(const int *items, int count) {
    int best = 0, run = 0;
    for (int i = 0; i < count; i++) {
        run = run + items[i] > items[i] ? run + items[i] : items[i];
        if (run > best) best = run;
    }
    return best;
}

/* Never sets the running total to 0, so the first run starts from whatever was in memory. */
int bug_not_initialised(const int *items, int count) {
    int best = items[0], run;
    for (int i = 0; i < count; i++) {
        run += items[i];
        if (run > best) best = run;
        if (run < 0) run = 0;
    }
    return best;
}
