/*---
summary = "Works out the mean of {items}: their total, divided by {count}."
family = "statistics"
distinctive = true
shapes = { items = "sequence[count]" }
requires = ["count >= 1"]
uses = ["sum"]
---*/
int any_test(int);
double any_term(double);

double plan(const double *items, int count) {
    double total = 0;
    for (int i = 0; i < count; i++) total += items[i];
    return total / count;
}

/* Works out the mean of those of {items} that pass a test. */
double variant_some(const double *items, int count) {
    double total = 0;
    int taken = 0;
    for (int i = 0; i < count; i++)
        if (any_test(i)) {
            total += items[i];
            taken++;
        }
    return total / taken;
}

/* Works out the mean of a value that is derived from each of {items}. */
double variant_of_terms(const double *items, int count) {
    double total = 0;
    for (int i = 0; i < count; i++) total += any_term(items[i]);
    return total / count;
}

/* Works out the mean of {items} in {average}, dividing each by their number. */
double variant_divided_first(const double *items, int count) {
    double average = 0;
    for (int i = 0; i < count; i++) average += items[i] / count;
    return average;
}

int scanf(const char *, ...);

double example_input(void) {
    int x, n = 0, s = 0;
    scanf("%d", &x);
    while (x >= 0) {
        s += x;
        n++;
        scanf("%d", &x);
    }
    return (double)s / n;
}

double example_matrix(double m[][8], int rows) {
    double s = 0;
    for (int r = 0; r < rows; r++)
        for (int c = 0; c < 8; c++) s += m[r][c];
    return s / (rows * 8);
}

double unlike_midrange(const double *items, int count) {
    double low = items[0], high = items[0];
    for (int i = 1; i < count; i++) {
        if (items[i] < low) low = items[i];
        if (items[i] > high) high = items[i];
    }
    return (low + high) / 2;
}

double unlike_share_of_a_budget(const double *items, int count, double budget) {
    double total = 0;
    for (int i = 0; i < count; i++) total += items[i];
    return total / budget;
}

/* Divides whole numbers, so the fraction is lost before the result becomes a double. */
double bug_integer_division(const int *items, int count) {
    int total = 0;
    for (int i = 0; i < count; i++) total += items[i];
    return total / count;
}
