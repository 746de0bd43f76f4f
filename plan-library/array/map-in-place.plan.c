/*---
summary = "Replaces each element of {items} with a value worked out from it."
family = "array"
specialises = ["map", "combine"]
---*/
int any_function(int);

void plan(int *items, int count) {
    for (int i = 0; i < count; i++) items[i] = any_function(items[i]);
}

void example_pointer(double *p, const double *end) {
    for (; p != end; ++p) *p = 1 / (1 + *p);
}

void unlike_into_another(int *target, const int *items, int count) {
    for (int i = 0; i < count; i++) target[i] = items[i] * items[i];
}

/* Starts from 1, so the first element keeps its old value. */
void bug_first_left_out(int *items, int count) {
    for (int i = 1; i < count; i++) items[i] = any_function(items[i]);
}
