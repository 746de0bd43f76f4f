/*---
summary = "Adds up in {total} a term worked out from each of {items}."
family = "reduce"
mainly = true
shapes = { items = "sequence[count]" }
specialises = ["for-each"]
---*/
int any_term(int);
int any_term_of(int);
int any_test(void);

int plan(const int *items, int count) {
    int total = 0;
    for (int i = 0; i < count; i++)
        if (any_test()) total += any_term(items[i]);
    return total;
}

/* Adds up in {total} a term worked out from each value of a counter. */
int variant_series(int count) {
    int total = 0;
    for (int i = 0; i < count; i++) total += any_term_of(i);
    return total;
}

/* Takes from {total} a term worked out from each of {items}. */
int variant_subtracted(const int *items, int count, int total) {
    for (int i = 0; i < count; i++)
        if (any_test()) total -= any_term(items[i]);
    return total;
}

double example_reciprocals(const double *p, const double *end) {
    double s = 0;
    while (p < end) s = s + 1 / *p++;
    return s;
}

double example_harmonic(int n) {
    double h = 0;
    for (int k = n; k >= 1; k--) h += 1.0 / k;
    return h;
}

int unlike_feedback(const int *items, int count) {
    int total = 0;
    for (int i = 0; i < count; i++) total += total / 2 + items[i];
    return total;
}

/* Never sets the total to 0, so it starts from whatever was in memory. */
int bug_not_initialised(const int *items, int count) {
    int total;
    for (int i = 0; i < count; i++)
        if (any_test()) total += any_term(items[i]);
    return total;
}
