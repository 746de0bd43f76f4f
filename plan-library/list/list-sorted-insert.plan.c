/*---
summary = "Walks a list to the place for {added}, and links it in there."
family = "list"
specialises = ["list-search", "list-predecessor", "list-nth", "list-insert-after"]
---*/
struct node { int value; struct node *next; };
int any_more(void);

void plan(struct node **first, struct node *added) {
    struct node **link = first;
    while (any_more()) link = &(*link)->next;
    added->next = *link;
    *link = added;
}

/* Walks the list at {head} to the node that {added} belongs after, and links it in there. */
void variant_one_ahead(struct node *head, struct node *added) {
    struct node *node = head;
    while (any_more()) node = node->next;
    added->next = node->next;
    node->next = added;
}

/* Walks the list at {head} to the place for {added}, and links it in after {before}, which trails one behind. */
void variant_trailing(struct node *head, struct node *added) {
    struct node *before = 0, *node = head;
    for (; any_more(); node = node->next) before = node;
    added->next = node;
    before->next = added;
}

void example_ascending(struct node *p, struct node *fresh) {
    for (; p->next; p = p->next)
        if (p->next->value > fresh->value) break;
    struct node *rest = p->next;
    p->next = fresh;
    fresh->next = rest;
}

void unlike_replaces_the_rest(struct node *p, struct node *fresh) {
    while (p->next && p->next->value < fresh->value) p = p->next;
    p->next = fresh;
}

/* Overwrites the link before copying it, so the new node points to itself and the rest of the list is lost. */
void bug_links_to_itself(struct node **first, struct node *added) {
    struct node **link = first;
    while (any_more()) link = &(*link)->next;
    *link = added;
    added->next = *link;
}
