/*---
summary = "Drops the elements of {items} that fail a test, closing up the rest."
family = "array"
needs = ["count"]
different = ["items", "count"]
specialises = ["filter"]
---*/
int any_test(void);

int plan(int *items, int count) {
    int kept = 0;
    for (int i = 0; i < count; i++)
        if (any_test()) items[kept++] = items[i];
    return kept;
}

void example_pointers(char *text, int length) {
    char *out = text;
    for (char *in = text; in < text + length; in++)
        if (*in != ' ') *out++ = *in;
    *out = 0;
}

int unlike_into_another(int *target, const int *items, int count) {
    int kept = 0;
    for (int i = 0; i < count; i++)
        if (items[i] > 0) target[kept++] = items[i];
    return kept;
}

void unlike_pointers_into_another(char *out, const char *in, int n) {
    for (; n > 0; n--, in++)
        if (*in != ' ') *out++ = *in;
}

/* Never sets the number kept to 0, so elements are moved to an unknown place. */
int bug_count_not_initialised(int *items, int count) {
    int kept;
    for (int i = 0; i < count; i++)
        if (any_test()) items[kept++] = items[i];
    return kept;
}

/* May keep an element from past the end. */
int bug_past_the_end(int *items, int count) {
    int kept = 0;
    for (int i = 0; i <= count; i++)
        if (any_test()) items[kept++] = items[i];
    return kept;
}
