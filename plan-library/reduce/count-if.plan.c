/*---
summary = "Counts in {matches} those of {items} that pass a test."
family = "reduce"
shapes = { items = "sequence[count]" }
specialises = ["sum-of-terms"]
---*/
int any_test(int);

int plan(const int *items, int count) {
    int matches = 0;
    for (int i = 0; i < count; i++)
        if (any_test(items[i])) matches++;
    return matches;
}

/* Counts in {matches} how many of {items} equal {wanted}. */
int variant_equal(const int *items, int count, int wanted) {
    int matches = 0;
    for (int i = 0; i < count; i++)
        if (items[i] == wanted) matches++;
    return matches;
}

/* Counts in {matches} the values of a counter that pass a test. */
int variant_range(int count) {
    int matches = 0;
    for (int i = 0; i < count; i++)
        if (any_test(i)) matches++;
    return matches;
}

int example_adds_the_test(const char *s) {
    int n = 0;
    for (; *s; s++) n += *s == ' ';
    return n;
}

int example_switch(const char *s) {
    int n = 0;
    for (int i = 0; s[i] != 0; i++) {
        switch (s[i]) {
        case 'a':
        case 'e': n++; break;
        case 'o': n++; break;
        default: break;
        }
    }
    return n;
}

int example_continue(const double *a, int n) {
    int k = 0;
    for (int i = n - 1; i >= 0; i--) {
        if (a[i] <= 0) continue;
        k = k + 1;
    }
    return k;
}

int unlike_total_of_some(const int *items, int count) {
    int total = 0;
    for (int i = 0; i < count; i++)
        if (items[i] > 0) total += items[i];
    return total;
}

/* Never sets the count to 0, so it starts from whatever was in memory. */
int bug_not_initialised(const int *items, int count, int wanted) {
    int matches;
    for (int i = 0; i < count; i++)
        if (items[i] == wanted) matches++;
    return matches;
}
