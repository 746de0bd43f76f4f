/*---
summary = "Walks the list at {head} to the node that links to {target}."
family = "list"
specialises = ["list-search"]
constants = ["target != 0"]
alone = true
---*/
struct node { int value; struct node *next; };
int any_more(void);

struct node *plan(struct node *head, struct node *target) {
    struct node *node = head;
    for (; any_more(); node = node->next)
        if (node->next == target) break;
    return node;
}

struct node *example_round_a_ring(struct node *start) {
    struct node *p = start;
    while (p->next != start) p = p->next;
    return p;
}

struct node *unlike_by_value(struct node *p, int x) {
    while (p->value != x) p = p->next;
    return p;
}

/* Steps from the head each time, so it never gets past the second node. */
struct node *bug_never_advances(struct node *head, struct node *target) {
    struct node *node = head;
    for (; any_more(); node = head->next)
        if (node->next == target) break;
    return node;
}
