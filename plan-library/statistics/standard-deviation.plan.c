/*---
summary = "Works out the standard deviation of {items}: the square root of their variance."
family = "statistics"
shapes = { items = "sequence[count]" }
requires = ["count >= 2"]
constants = ["centre != 0"]
uses = ["variance"]
---*/
double sqrt(double);

double plan(const double *items, int count, double centre) {
    double total = 0;
    for (int i = 0; i < count; i++) {
        double deviation = items[i] - centre;
        total += deviation * deviation;
    }
    return sqrt(total / count);
}

/* Works out the standard deviation of {items} in one pass, from their total and the total of their squares. */
double variant_one_pass(const double *items, int count) {
    double total = 0, squares = 0;
    for (int i = 0; i < count; i++) {
        total += items[i];
        squares += items[i] * items[i];
    }
    return sqrt((squares - total * total / count) / count);
}

double example_with_its_mean(const int *a, int n) {
    double sum = 0, squares = 0;
    for (int i = 0; i < n; i++) sum += a[i];
    for (int i = 0; i < n; i++) squares += (a[i] - sum / n) * (a[i] - sum / n);
    squares /= n - 1;
    return sqrt(squares);
}

double unlike_length(const double *items, int count) {
    double total = 0;
    for (int i = 0; i < count; i++) total += items[i] * items[i];
    return sqrt(total);
}

/* Assigns where it should add, so only the last deviation counts. */
double bug_keeps_the_last_square(const double *items, int count, double centre) {
    double total = 0;
    for (int i = 0; i < count; i++) {
        double deviation = items[i] - centre;
        total = deviation * deviation;
    }
    return sqrt(total / count);
}
