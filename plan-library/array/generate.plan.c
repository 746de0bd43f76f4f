/*---
summary = "Fills {target} with values that it works out one at a time."
family = "array"
mainly = true
specialises = ["for-each"]
---*/
int any_formula(int);
int any_call(void);

void plan(int *target, int count) {
    for (int i = 0; i < count; i++) target[i] = any_formula(i);
}

/* Fills {target} with values from {any_call}, one call for each element. */
void variant_by_calls(int *target, int count) {
    for (int i = 0; i < count; i++) target[i] = any_call();
}

void example_squares(long *p, int n) {
    for (int k = 1; k <= n; k++) *p++ = (long)k * k;
}

int next_ticket(void);

void example_tickets(int *p, int *end) {
    while (p < end) *p++ = next_ticket();
}

void unlike_same_value(int *target, int count, int value) {
    for (int i = 0; i < count; i++) target[i] = value;
}

/* Works out one value too many, and stores it past the end. */
void bug_past_the_end(int *target, int count) {
    for (int i = 0; i <= count; i++) target[i] = any_formula(i);
}
