/*---
summary = "Folds {items} together with exclusive or, into {check}."
family = "hash"
shapes = { items = "sequence[count]" }
---*/
int any_test(unsigned);

unsigned plan(const unsigned *items, int count) {
    unsigned check = 0;
    for (int i = 0; i < count; i++) check ^= items[i];
    return check;
}

/* Folds those of {items} that pass a test together with exclusive or, into {check}. */
unsigned variant_some(const unsigned *items, int count) {
    unsigned check = 0;
    for (int i = 0; i < count; i++)
        if (any_test(items[i])) check ^= items[i];
    return check;
}

char example_sentence(const char *s) {
    char x = 0;
    while (*s && *s != '*') x = *s++ ^ x;
    return x;
}

unsigned unlike_flags(const unsigned *items, int count) {
    unsigned mask = 0;
    for (int i = 0; i < count; i++) mask |= items[i];
    return mask;
}

/* Leaves the first element out. */
unsigned bug_first_skipped(const unsigned *items, int count) {
    unsigned check = 0;
    for (int i = 1; i < count; i++) check ^= items[i];
    return check;
}
