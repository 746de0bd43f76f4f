/*---
summary = "Fills {target} by looking up each of {keys} in {table}."
family = "array"
needs = ["table"]
shapes = { keys = "sequence[count]" }
specialises = ["map", "map-in-place", "combine"]
---*/
void plan(int *target, const int *table, const int *keys, int count) {
    for (int i = 0; i < count; i++) target[i] = table[keys[i]];
}

void example_pointers(char *out, const unsigned char *in, const char code[256]) {
    while (*in) *out++ = code[*in++];
}

void unlike_scatter(int *target, const int *items, const int *places, int count) {
    for (int i = 0; i < count; i++) target[places[i]] = items[i];
}

/* Starts from 1, so the first key is never looked up. */
void bug_first_left_out(int *target, const int *table, const int *keys, int count) {
    for (int i = 1; i < count; i++) target[i] = table[keys[i]];
}
