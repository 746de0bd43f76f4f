/*---
summary = "Walks the list at {head} until it comes to the node {target}."
family = "list"
specialises = ["for-each"]
constants = ["target != 0"]
alone = true
---*/
struct node { int value; struct node *next; };

int plan(const struct node *head, const struct node *target) {
    for (const struct node *node = head; node; node = node->next)
        if (node == target) return 1;
    return 0;
}

/* Walks a list to the link, {link}, that points to {target}. */
struct node **variant_by_link(struct node **first, const struct node *target) {
    struct node **link = first;
    while (*link != target) link = &(*link)->next;
    return link;
}

struct scope { struct scope *outer; };

int example_ancestor(const struct scope *inner, const struct scope *candidate) {
    while (inner && inner != candidate) inner = inner->outer;
    return inner != 0;
}

int unlike_by_value(const struct node *p, int x) {
    while (p && p->value != x) p = p->next;
    return p != 0;
}
