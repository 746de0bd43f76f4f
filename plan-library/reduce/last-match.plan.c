/*---
summary = "Keeps in {last} the place of the latest of {items} to pass a test."
family = "reduce"
shapes = { items = "sequence[count]" }
alone = true
specialises = ["for-each"]
---*/
int any_test_only(int);

int plan(const int *items, int count) {
    int last = -1;
    for (int i = 0; i < count; i++)
        if (any_test_only(items[i])) last = i;
    return last;
}

int example_last_dot(const char *name) {
    int dot = 0, at = 0;
    for (; name[at]; at++) {
        if (name[at] != '.') continue;
        dot = at;
    }
    return dot;
}

int unlike_place_of_the_largest(const int *items, int count) {
    int best = 0;
    for (int i = 0; i < count; i++)
        if (items[i] > items[best]) best = i;
    return best;
}

/* Tests one element past the end, and may give that place. */
int bug_past_the_end(const int *items, int count) {
    int last = -1;
    for (int i = 0; i <= count; i++)
        if (any_test_only(items[i])) last = i;
    return last;
}
