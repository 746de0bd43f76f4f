/*---
summary = "Sets the bits {flag} in a field of {record}, for each record in turn."
family = "container"
specialises = ["for-each", "map-in-place"]
---*/
struct record { unsigned flags; };
struct record *any_record(void);
int any_more(void);
int any_test(void);

void plan(unsigned flag) {
    while (any_more()) {
        struct record *record = any_record();
        record->flags |= flag;
    }
}

/* Clears bits in a field of {record}, for each record in turn, keeping only {mask}. */
void variant_clear(unsigned mask) {
    while (any_more()) {
        struct record *record = any_record();
        record->flags &= mask;
    }
}

/* Sets the bits {flag} in a field of {record}, for each record that passes a test. */
void variant_some(unsigned flag) {
    while (any_more()) {
        struct record *record = any_record();
        if (any_test()) record->flags |= flag;
    }
}

struct node { unsigned state; struct node *next; };

void example_list(struct node *p) {
    for (; p; p = p->next) p->state = 4 | p->state;
}

void example_clear(struct node **all, int n, unsigned seen) {
    while (n--) all[n]->state &= ~seen;
}

void unlike_gathers(struct node *total, const struct node *p) {
    for (; p; p = p->next) total->state |= p->state;
}
