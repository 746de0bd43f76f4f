/*---
summary = "Adds up in {total} the squared differences between {left} and {right}."
family = "reduce"
shapes = { left = "sequence[count]", right = "sequence[count]" }
specialises = ["sum-of-terms"]
---*/
int plan(const int *left, const int *right, int count) {
    int total = 0;
    for (int i = 0; i < count; i++) total += (left[i] - right[i]) * (left[i] - right[i]);
    return total;
}

double example_error(const float *a, const float *b, int n) {
    double e = 0;
    while (n--) {
        double d = *b++ - *a++;
        e += d * d;
    }
    return e;
}

int unlike_difference_of_squares(const int *left, const int *right, int count) {
    int total = 0;
    for (int i = 0; i < count; i++) total += (left[i] - right[i]) * (left[i] + right[i]);
    return total;
}

/* Assigns where it should add, so only the last coordinate counts. */
int bug_keeps_the_last_square(const int *left, const int *right, int count) {
    int total = 0;
    for (int i = 0; i < count; i++) total = (left[i] - right[i]) * (left[i] - right[i]);
    return total;
}
