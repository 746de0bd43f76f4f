/*---
summary = "Gathers the flags of {items} into {mask}."
family = "bits"
shapes = { items = "sequence[count]" }
specialises = ["union-of-bits"]
---*/
int any_test(void);
int any_choice(void);

unsigned plan(const unsigned *items, int count) {
    unsigned mask = 0;
    for (int i = 0; i < count; i++)
        if (any_test()) mask |= items[i];
    return mask;
}

/* Sets a bit in {mask} for each item that it picks. */
unsigned variant_bit_for_each(int count) {
    unsigned mask = 0;
    for (int i = 0; i < count; i++)
        if (any_test()) mask |= 1u << any_choice();
    return mask;
}

struct rule { unsigned flags; struct rule *next; };

unsigned example_list(const struct rule *rule) {
    unsigned all = 0;
    while (rule) {
        all = rule->flags | all;
        rule = rule->next;
    }
    return all;
}

unsigned example_positions(const int *levels) {
    unsigned high = 0;
    for (int pin = 0; pin < 8; pin++)
        if (levels[pin] > 100) high |= 1u << pin;
    return high;
}

unsigned unlike_common_flags(const unsigned *items, int count) {
    unsigned mask = ~0u;
    for (int i = 0; i < count; i++) mask &= items[i];
    return mask;
}

/* Never clears the mask, so it holds stray bits from the start. */
unsigned bug_not_initialised(const unsigned *items, int count) {
    unsigned mask;
    for (int i = 0; i < count; i++)
        if (any_test()) mask |= items[i];
    return mask;
}
