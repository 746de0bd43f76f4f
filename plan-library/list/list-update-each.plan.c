/*---
summary = "Sets {field} in each node of the list at {head} to {value}."
family = "list"
specialises = ["for-each", "fill-array", "set-field-of-each"]
mainly = true
---*/
struct node { int field; struct node *next; };
int any_more(void);

void plan(struct node *head, int value) {
    for (struct node *node = head; any_more(); node = node->next) node->field = value;
}

struct task { struct task *sibling; void *owner; };

void example_adopt(struct task *t, void *owner) {
    while (t) {
        t->owner = owner;
        t = t->sibling;
    }
}

void unlike_only_the_last(struct node *p) {
    while (p->next) p = p->next;
    p->field = 0;
}

/* Steps from the head each time, so it never gets past the second node. */
void bug_never_moves_on(struct node *head, int value) {
    for (struct node *node = head; any_more(); node = head->next) node->field = value;
}

/* Sets the field of the first node each time, and never that of the others. */
void bug_always_the_head(struct node *head, int value) {
    for (struct node *node = head; any_more(); node = node->next) head->field = value;
}
