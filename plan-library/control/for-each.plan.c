/*---
summary = "Goes through {items} in turn."
family = "control"
shapes = { items = "sequence[count]" }
trivial = true
---*/
struct node { int value; struct node *next; };
void any_use(int);
int any_more(void);
void handle(int);

void plan(const int *items, int count) {
    for (int i = 0; i < count; i++) any_use(items[i]);
}

/* Goes through the list at {head}, node by node. */
void variant_list(struct node *head) {
    for (struct node *node = head; any_more(); node = node->next) {}
}

void example_until_zero(const int *p) {
    while (*p) handle(*p++);
}

void unlike_same_item_again(const int *p, int times) {
    while (times--) handle(*p);
}

/* Counts down from the first element, and so walks the memory before the array. */
void bug_runs_backwards(const int *items, int count) {
    for (int i = 0; i < count; i--) any_use(items[i]);
}
