/*---
summary = "Refines {guess} by Newton's method: each step takes off a quotient of two functions of it."
family = "number"
---*/
int any_more(void);
double any_residue(double);
double any_slope(double);

double plan(float guess) {
    while (any_more()) guess -= any_residue(guess) / any_slope(guess);
    return guess;
}

double example_cube_root(double n) {
    double x = 1;
    for (int step = 0; step < 20; step++) x = x - (x * x * x - n) / (3 * x * x);
    return x;
}

double unlike_decay(double x, double rate) {
    while (x > 1) x -= x / rate;
    return x;
}

/* Counts its steps away from their limit, so it never stops. */
double bug_runs_backwards(double n) {
    double x = 1;
    for (int step = 0; step < 20; step--) x = x - (x * x * x - n) / (3 * x * x);
    return x;
}
