/*---
summary = "Unlinks {node} from a doubly linked list by joining its neighbours."
family = "list"
---*/
struct node { struct node *next, *previous; };
int any_condition(void);

void plan(struct node *node) {
    if (any_condition()) node->previous->next = node->next;
    if (any_condition()) node->next->previous = node->previous;
}

struct entry { struct entry *next, **link; };
/* Unlinks {entry} from a list in which each node knows the link that points to it. */
void variant_by_back_link(struct entry *entry) {
    if (any_condition()) entry->next->link = entry->link;
    if (any_condition()) *entry->link = entry->next;
}

struct list { struct node *first, *last; };

void example_with_ends(struct list *l, struct node *n) {
    struct node *before = n->previous, *after = n->next;
    if (!after) l->last = before;
    else after->previous = before;
    if (!before) l->first = after;
    else before->next = after;
}

/* Makes the neighbours point at the node. */
void unlike_links_in(struct node *n) {
    n->previous->next = n;
    n->next->previous = n;
}
