/*---
summary = "Combines in {bits}, by bitwise or, a value from each of {items}."
family = "reduce"
shapes = { items = "sequence[count]" }
specialises = ["for-each"]
---*/
int any_test(void);
int any_bits(int);

int plan(const int *items, int count) {
    int bits = 0;
    for (int i = 0; i < count; i++)
        if (any_test()) bits |= any_bits(items[i]);
    return bits;
}

struct rule { unsigned flags; struct rule *next; };

unsigned example_list(const struct rule *r) {
    unsigned all = 0;
    for (; r; r = r->next) all = (r->flags >> 4) | all;
    return all;
}

int unlike_packing(const unsigned char *bytes, int count) {
    int word = 0;
    for (int i = 0; i < count; i++) word = word << 8 | bytes[i];
    return word;
}

/* Never clears the result, so it holds stray bits from the start. */
int bug_not_initialised(const int *items, int count) {
    int bits;
    for (int i = 0; i < count; i++)
        if (any_test()) bits |= any_bits(items[i]);
    return bits;
}
