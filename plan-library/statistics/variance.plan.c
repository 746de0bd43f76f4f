/*---
summary = "Works out the variance of {items}: the mean of their squared distances from {centre}."
family = "statistics"
shapes = { items = "sequence[count]" }
requires = ["count >= 2"]
constants = ["centre != 0"]
specialises = ["mean", "sum-of-terms"]
uses = ["mean"]
---*/
double plan(const double *items, int count, double centre) {
    double total = 0;
    for (int i = 0; i < count; i++) {
        double deviation = items[i] - centre;
        total += deviation * deviation;
    }
    return total / count;
}

/* Works out the variance of {items} in one pass, from their total and the total of their squares. */
double variant_one_pass(const double *items, int count) {
    double total = 0, squares = 0;
    for (int i = 0; i < count; i++) {
        total += items[i];
        squares += items[i] * items[i];
    }
    return (squares - total * total / count) / count;
}

double pow(double, double);

double example_sample(const float *a, int n, double m) {
    double s = 0;
    for (int i = 0; i < n; i++) s += pow(m - a[i], 2);
    return s / (n - 1);
}

double unlike_mean_square(const double *items, int count) {
    double total = 0;
    for (int i = 0; i < count; i++) total += items[i] * items[i];
    return total / count;
}

/* Assigns where it should add, so only the last deviation counts. */
double bug_keeps_the_last_square(const double *items, int count, double centre) {
    double total = 0;
    for (int i = 0; i < count; i++) {
        double deviation = items[i] - centre;
        total = deviation * deviation;
    }
    return total / count;
}
