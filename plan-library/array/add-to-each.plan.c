/*---
summary = "Adds {amount} to each element of {items}."
family = "array"
constants = ["amount != 0"]
specialises = ["map-in-place"]
---*/
void plan(int *items, int count, int amount) {
    for (int i = 0; i < count; i++) items[i] += amount;
}

void example_centre(double *p, int n, double mean) {
    while (n--) *p++ -= mean;
}

void unlike_ramp(int *items, int count) {
    for (int i = 0; i < count; i++) items[i] += i;
}

/* Starts from 1, so the first element keeps its old value. */
void bug_first_left_out(int *items, int count, int amount) {
    for (int i = 1; i < count; i++) items[i] += amount;
}

/* Adds to the memory just past the last element. */
void bug_past_the_end(int *items, int count, int amount) {
    for (int i = 0; i <= count; i++) items[i] += amount;
}
