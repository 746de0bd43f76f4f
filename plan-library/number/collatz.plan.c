/*---
summary = "Follows the Collatz sequence from {number}: halves it when even, and triples it and adds one when odd."
family = "number"
---*/
int any_more(void);

long plan(long number) {
    while (any_more()) number = number % 2 == 0 ? number / 2 : 3 * number + 1;
    return number;
}

int example_steps(unsigned n) {
    int steps = 0;
    for (; n != 1; steps++) {
        if (n & 1) n = n * 3 + 1;
        else n >>= 1;
    }
    return steps;
}

int unlike_steps_to_zero(unsigned n) {
    int steps = 0;
    for (; n != 0; steps++) n = n % 2 == 0 ? n / 2 : n - 1;
    return steps;
}

/* Never sets the number of steps to 0, so it starts from whatever was in memory. */
int bug_not_initialised(unsigned n) {
    int steps;
    for (; n != 1; steps++) {
        if (n & 1) n = n * 3 + 1;
        else n >>= 1;
    }
    return steps;
}
