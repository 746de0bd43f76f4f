/*---
summary = "Copies those of {items} that pass a test into {target}."
family = "array"
shapes = { items = "sequence[count]" }
specialises = ["count-if", "collect"]
---*/
int any_test(void);

int plan(int *target, const int *items, int count) {
    int kept = 0;
    for (int i = 0; i < count; i++)
        if (any_test()) target[kept++] = items[i];
    return kept;
}

void example_pointers(char *out, const char *in) {
    for (; *in; in++) {
        if (*in == '-') continue;
        *out++ = *in;
    }
    *out = 0;
}

void unlike_same_places(int *target, const int *items, int count) {
    for (int i = 0; i < count; i++)
        if (items[i] > 0) target[i] = items[i];
}

int unlike_all(int *target, const int *items, int count) {
    int kept = 0;
    for (int i = 0; i < count; i++) target[kept++] = items[i];
    return kept;
}

/* Never sets the number kept to 0, so elements are copied to an unknown place. */
int bug_count_not_initialised(int *target, const int *items, int count) {
    int kept;
    for (int i = 0; i < count; i++)
        if (any_test()) target[kept++] = items[i];
    return kept;
}

/* Starts from 1, so the first element is dropped untested. */
int bug_first_left_out(int *target, const int *items, int count) {
    int kept = 0;
    for (int i = 1; i < count; i++)
        if (any_test()) target[kept++] = items[i];
    return kept;
}
