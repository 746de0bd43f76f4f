/*---
summary = "Adds up the absolute values of {items} into {total}."
family = "reduce"
shapes = { items = "sequence[count]", left = "sequence[count]", right = "sequence[count]" }
specialises = ["sum-of-terms"]
---*/
int abs(int);

int plan(const int *items, int count) {
    int total = 0;
    for (int i = 0; i < count; i++) total += abs(items[i]);
    return total;
}

/* Adds up in {total} the absolute differences between {left} and {right}. */
int variant_of_differences(const int *left, const int *right, int count) {
    int total = 0;
    for (int i = 0; i < count; i++) total += abs(left[i] - right[i]);
    return total;
}

double fabs(double);

double example_reals(const double *p, int n) {
    double s = 0;
    while (n--) s += fabs(*p++);
    return s;
}

int example_choice(const short *a, int n) {
    int s = 0;
    for (int k = 0; k < n; k++) s += a[k] < 0 ? -a[k] : a[k];
    return s;
}

int unlike_magnitude_of_the_sum(const int *items, int count) {
    int total = 0;
    for (int i = 0; i < count; i++) total += items[i];
    return abs(total);
}

/* Never sets the total to 0, so it starts from whatever was in memory. */
int bug_not_initialised(const int *items, int count) {
    int total;
    for (int i = 0; i < count; i++) total += abs(items[i]);
    return total;
}
