/*---
summary = "Keeps in {bits}, by bitwise and, only what is set in a value from each of {items}."
family = "reduce"
shapes = { items = "sequence[count]" }
specialises = ["for-each"]
---*/
unsigned any_bits(unsigned);

unsigned plan(const unsigned *items, int count) {
    unsigned bits = ~0u;
    for (int i = 0; i < count; i++) bits &= any_bits(items[i]);
    return bits;
}

int is_valid(const char *);

int example_all_valid(const char **name) {
    int all = 1;
    while (*name) all = is_valid(*name++) & all;
    return all;
}

unsigned unlike_clearing_the_lowest(unsigned word, int count) {
    for (int i = 0; i < count; i++) word &= word - 1;
    return word;
}

/* Never sets all the bits at the start, so some are lost whatever the items hold. */
unsigned bug_not_initialised(const unsigned *items, int count) {
    unsigned bits;
    for (int i = 0; i < count; i++) bits &= any_bits(items[i]);
    return bits;
}
