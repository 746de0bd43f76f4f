/*---
summary = "Sets the entry of {marks} for each of {items} to {mark}."
family = "array"
needs = ["marks"]
mainly = true
shapes = { items = "sequence[count]" }
specialises = ["for-each"]
---*/
int any_test(void);

void plan(int *marks, const int *items, int count, int mark) {
    for (int i = 0; i < count; i++)
        if (any_test()) marks[items[i]] = mark;
}

void example_letters(char *seen, const char *s) {
    while (*s) seen[*s++ - 'a'] = 1;
}

void unlike_tally(int *counts, const int *items, int count) {
    for (int i = 0; i < count; i++) counts[items[i]]++;
}

/* Starts from 1, so the first item is never marked. */
void bug_first_left_out(int *marks, const int *items, int count, int mark) {
    for (int i = 1; i < count; i++)
        if (any_test()) marks[items[i]] = mark;
}
