/*---
summary = "Finds the square root of {number} by Newton's method, refining {guess}."
family = "number"
libc = "sqrt"
specialises = ["newton-iteration"]
---*/
int any_more(void);

double plan(double number) {
    double guess = number;
    while (any_more()) guess = (guess + number / guess) / 2;
    return guess;
}

double variant_by_a_fraction(double number) {
    double guess = number;
    while (any_more()) guess = 0.5 * (guess + number / guess);
    return guess;
}

unsigned example_whole(unsigned n) {
    unsigned r = n;
    while (r > n / r) r = (n / r + r) >> 1;
    return r;
}

double unlike_halfway_to(double goal, double guess) {
    for (int i = 0; i < 8; i++) guess = (guess + goal) / 2;
    return guess;
}

/* Makes no first guess, so it starts from whatever was in memory. */
double bug_no_first_guess(double number) {
    double guess;
    while (any_more()) guess = (guess + number / guess) / 2;
    return guess;
}

/* Starts from a guess of 0, and divides by it. */
unsigned bug_zero_start(unsigned n) {
    unsigned r = 0;
    while (r > n / r) r = (n / r + r) >> 1;
    return r;
}
