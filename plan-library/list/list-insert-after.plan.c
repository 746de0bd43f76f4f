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

/* Links {added} into a doubly linked list, between {before} and {after}. */
void variant_between(struct node *before, struct node *added, struct node *after) {
    added->next = after;
    added->previous = before;
    before->next = added;
    after->previous = added;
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
