/*---
summary = "Fills {target} with consecutive numbers."
family = "array"
specialises = ["generate", "evenly-spaced"]
---*/
void plan(int *target, int count, int first) {
    for (int i = 0; i < count; i++) target[i] = first + i;
}

void example_countdown(unsigned *order, unsigned n) {
    while (n--) order[n] = n;
}

void unlike_squares(int *target, int count) {
    for (int i = 0; i < count; i++) target[i] = i * i;
}

/* Numbers one element too many, as if the array ran from 1 to its length. */
void bug_past_the_end(int *target, int count, int first) {
    for (int i = 0; i <= count; i++) target[i] = first + i;
}
