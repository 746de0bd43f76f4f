/*---
summary = "Sets the bits {flag} in {flags} of each record."
family = "container"
specialises = ["for-each", "map-in-place", "fill-records"]
mainly = true
shapes = { items = "sequence[count]" }
calls = { any_call_mark = ["=mark"] }
---*/
struct record { unsigned flags; };
struct record *any_record(void);
int any_more(void);
int any_test(void);
void any_call_mark(int);

void plan(unsigned flag) {
    while (any_more()) {
        struct record *record = any_record();
        record->flags |= flag;
    }
}

/* Clears bits in {flags} of each record, keeping only {mask}. */
void variant_clear(unsigned mask) {
    while (any_more()) {
        struct record *record = any_record();
        record->flags &= mask;
    }
}

/* Sets the bits {flag} in {flags} of each record that passes a test. */
void variant_some(unsigned flag) {
    while (any_more()) {
        struct record *record = any_record();
        if (any_test()) record->flags |= flag;
    }
}

/* Marks each of {items}, with {any_call_mark}. */
void variant_by_call(const int *items, int count) {
    for (int i = 0; i < count; i++) any_call_mark(items[i]);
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

/* Marks an item from past the end. */
void bug_past_the_end(const int *items, int count) {
    for (int i = 0; i <= count; i++) any_call_mark(items[i]);
}
