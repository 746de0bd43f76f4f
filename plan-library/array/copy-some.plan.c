/*---
summary = "Copies the elements of {source} that pass a test to the same places in {target}."
family = "array"
specialises = ["for-each"]
---*/
int any_test(int);

void plan(int *target, const int *source, int count) {
    for (int i = 0; i < count; i++)
        if (any_test(i)) target[i] = source[i];
}

void example_defaults(long *settings, const long *defaults, int n) {
    for (; n--; settings++, defaults++)
        if (!*settings) *settings = *defaults;
}

int unlike_closed_up(int *target, const int *source, int count) {
    int kept = 0;
    for (int i = 0; i < count; i++)
        if (source[i]) target[kept++] = source[i];
    return kept;
}
