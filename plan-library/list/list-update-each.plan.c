/*---
summary = "Sets a field in each node of the list at {head} to {value}."
family = "list"
specialises = ["for-each", "fill-array"]
---*/
struct node { int value; struct node *next; };
int any_more(void);
int any_condition(void);

void plan(struct node *head, int value) {
    for (struct node *node = head; any_more(); node = node->next) node->value = value;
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
    p->value = 0;
}
