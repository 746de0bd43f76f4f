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
    b->previous = node;
    a->next = node;
    node->previous = a;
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

/* Overwrites the link before copying it, so the new node points to itself and the rest of the list is lost. */
void bug_links_to_itself(struct node *before, struct node *added) {
    before->next = added;
    added->next = before->next;
}
