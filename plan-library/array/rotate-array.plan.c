/*---
summary = "Rotates {items} left by one place: the first element goes to the end."
family = "array"
shapes = { items = "array[count]", source = "array[count]", target = "array[count]" }
requires = ["count >= 1", "places >= 0"]
constants = ["places != 0"]
specialises = ["shift-down", "shift-up", "map", "repeat-pattern"]
---*/
void plan(int *items, int count) {
    int first = items[0];
    for (int i = 0; i < count - 1; i++) items[i] = items[i + 1];
    items[count - 1] = first;
}

/* Rotates {items} right by one place: the last element goes to the front. */
void variant_right(int *items, int count) {
    int last = items[count - 1];
    for (int i = count - 1; i > 0; i--) items[i] = items[i - 1];
    items[0] = last;
}

/* Copies {source} into {target}, starting at {places} and wrapping round. */
void variant_copy(int *target, const int *source, int count, int places) {
    for (int i = 0; i < count; i++) target[i] = source[(i + places) % count];
}

void example_from_one(char *s, int n) {
    char c = *s;
    for (int k = 1; k < n; k++) s[k - 1] = s[k];
    s[n - 1] = c;
}

void unlike_first_dropped(int *items, int count) {
    for (int i = 0; i < count - 1; i++) items[i] = items[i + 1];
    items[count - 1] = 0;
}

/* Moves one element too many down, and takes it from past the end. */
void bug_past_the_end(int *items, int count) {
    int first = items[0];
    for (int i = 0; i < count; i++) items[i] = items[i + 1];
    items[count - 1] = first;
}
