/*---
summary = "Splices {added} into the chain of {next} links, just after {before}."
family = "list"
specialises = ["list-push"]
---*/
struct node { int value; struct node *next, *previous; };

void plan(struct node *before, struct node *added) {
    added->next = before->next;
    before->next = added;
}

/* Links {node} into a doubly linked list, between two neighbours. */
void variant_between(struct node *a, struct node *node, struct node *b) {
    node->next = b;
    node->previous = a;
    a->next = node;
    b->previous = node;
}

void example_link_first(struct node *at, struct node *fresh) {
    struct node *rest = at->next;
    at->next = fresh;
    fresh->next = rest;
}

void unlike_cuts_the_rest_off(struct node *at, struct node *fresh) {
    at->next = fresh;
    fresh->next = 0;
}
