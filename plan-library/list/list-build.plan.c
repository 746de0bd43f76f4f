/*---
summary = "Builds a list in order, linking a node after {last} each time round."
family = "list"
specialises = ["for-each", "allocate-each", "fill-records"]
---*/
struct node { int value; struct node *next; };
struct node *any_node(void);
int any_more(void);
int any_condition(void);
void *malloc(unsigned long);

void plan(struct node *last) {
    while (any_more()) {
        struct node *added = any_node();
        if (any_condition()) last->next = added;
        if (any_condition()) last = added;
    }
}

/* Builds a list in order, storing a node through {link} and moving that to the node's own link each time round. */
void variant_by_link(struct node **link) {
    while (any_more()) {
        struct node *added = any_node();
        if (any_condition()) {
            *link = added;
            link = &added->next;
        }
    }
}

/* Builds the list at {head} backwards, linking a node in at its front each time round. */
struct node *variant_at_the_front(struct node *head) {
    while (any_more()) {
        struct node *added = any_node();
        if (any_condition()) {
            added->next = head;
            head = added;
        }
    }
    return head;
}

struct node *example_copy(const struct node *from) {
    struct node *first = 0, *last = 0;
    for (; from; from = from->next) {
        struct node *copy = malloc(sizeof *copy);
        copy->value = from->value;
        copy->next = 0;
        if (last) last->next = copy;
        else first = copy;
        last = copy;
    }
    return first;
}

void unlike_cuts_apart(struct node **nodes, int count) {
    for (int i = 0; i < count; i++) nodes[i]->next = 0;
}

/* Never starts the pointer to the last node, so the first is linked through a stray one. */
struct node *bug_last_not_initialised(const struct node *from) {
    struct node *first = 0, *last;
    for (; from; from = from->next) {
        struct node *copy = malloc(sizeof *copy);
        copy->value = from->value;
        copy->next = 0;
        if (last) last->next = copy;
        else first = copy;
        last = copy;
    }
    return first;
}
