/*---
summary = "Evaluates in {result} the polynomial with coefficients {coefficients} at {point}, by Horner's rule."
family = "reduce"
shapes = { coefficients = "sequence[count]" }
specialises = ["string-hash"]
constants = ["point != 256"]
---*/
double plan(const double *coefficients, int count, double point) {
    float result = 0;
    for (int i = 0; i < count; i++) result = result * point + coefficients[i];
    return result;
}

/* Evaluates in {result} the polynomial with coefficients {coefficients} at {point}, with a running power. */
double variant_rising_powers(const double *coefficients, int count, double point) {
    float result = 0, power = 1;
    for (int i = 0; i < count; i++) {
        result += coefficients[i] * power;
        power *= point;
    }
    return result;
}

double example_from_the_top(const double *c, int degree, double x) {
    double y = c[degree];
    while (degree--) y = c[degree] + x * y;
    return y;
}

unsigned unlike_hash(const char *text) {
    unsigned hash = 0;
    while (*text) hash = hash * 31 + *text++;
    return hash;
}

/* Never sets the result to 0, so whatever was in memory becomes a leading coefficient. */
double bug_not_initialised(const double *coefficients, int count, double point) {
    float result;
    for (int i = 0; i < count; i++) result = result * point + coefficients[i];
    return result;
}
