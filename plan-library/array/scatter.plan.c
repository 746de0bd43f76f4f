/*---
summary = "Stores a value in {target} at each of the places that {places} gives."
family = "array"
needs = ["target"]
mainly = true
shapes = { places = "sequence[count]" }
specialises = ["for-each"]
---*/
int any_value(void);
int any_test(void);

void plan(int *target, const int *places, int count) {
    for (int i = 0; i < count; i++)
        if (any_test()) target[places[i]] = any_value();
}

void example_pointers(float *out, const float *in, const short *order, int n) {
    while (n--) out[*order++] = *in++;
}

void unlike_gather(int *target, const int *items, const int *places, int count) {
    for (int i = 0; i < count; i++) target[i] = items[places[i]];
}

/* Takes a place from past the end of the list of places, and writes there. */
void bug_past_the_end(int *target, const int *places, int count) {
    for (int i = 0; i <= count; i++)
        if (any_test()) target[places[i]] = any_value();
}

/* Starts from 1, so the first value is never stored. */
void bug_first_left_out(int *target, const int *places, int count) {
    for (int i = 1; i < count; i++)
        if (any_test()) target[places[i]] = any_value();
}
