/*---
summary = "Limits each element of {items} to the range from {low} to {high}."
family = "array"
specialises = ["map-in-place", "replace-if", "elementwise-extreme"]
---*/
void plan(int *items, int count, int low, int high) {
    for (int i = 0; i < count; i++) {
        int raised = items[i] < low ? low : items[i];
        items[i] = raised > high ? high : raised;
    }
}

void variant_top_first(int *items, int count, int low, int high) {
    for (int i = 0; i < count; i++) {
        int lowered = items[i] > high ? high : items[i];
        items[i] = lowered < low ? low : lowered;
    }
}

/* Raises each element of {items} to at least {low}. */
void variant_floor(int *items, int count, int low) {
    for (int i = 0; i < count; i++) items[i] = items[i] < low ? low : items[i];
}

/* Lowers each element of {items} to at most {high}. */
void variant_ceiling(int *items, int count, int high) {
    for (int i = 0; i < count; i++) items[i] = items[i] > high ? high : items[i];
}

void example_pointer(float *p, int n) {
    for (; n--; p++) *p = 1 < *p ? 1 : *p;
}

void unlike_threshold(int *items, int count, int low) {
    for (int i = 0; i < count; i++) items[i] = items[i] < low ? 0 : items[i];
}

/* Gives a value that is too large the lower bound, where it should get the upper one. */
void bug_same_bound_twice(int *items, int count, int low, int high) {
    for (int i = 0; i < count; i++) {
        int raised = items[i] < low ? low : items[i];
        items[i] = raised > high ? low : raised;
    }
}

/* Starts from 1, so the first element can stay out of range. */
void bug_first_left_out(int *items, int count, int low) {
    for (int i = 1; i < count; i++) items[i] = items[i] < low ? low : items[i];
}
