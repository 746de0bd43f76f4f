/*---
summary = "Links {added} in at the end of a list, after {last}, which then points to it."
family = "container"
specialises = ["list-push"]
---*/
struct node { int value; struct node *next; };
struct queue { struct node *first, *last; };

void plan(struct queue *queue, struct node *added) {
    struct node *last = queue->last;
    if (last) last->next = added;
    else queue->first = added;
    queue->last = added;
}

void variant_first_tested(struct queue *queue, struct node *added) {
    struct node *last = queue->last;
    if (queue->first) last->next = added;
    else queue->first = added;
    queue->last = added;
}

struct chain { struct node **end; };

/* Links {added} in at the end of a list, through {link}, which then moves on to the new node's link. */
void variant_by_link(struct chain *chain, struct node *added) {
    struct node **link = chain->end;
    *link = added;
    chain->end = &added->next;
}

void example_maybe_empty(struct queue *q, struct node *n) {
    n->next = 0;
    if (q->last == 0) q->first = n;
    else q->last->next = n;
    q->last = n;
}

void unlike_end_not_moved(struct queue *q, struct node *n) { q->last->next = n; }

/* Links through the last node just when there is none, and so follows a null pointer. */
void bug_test_inverted(struct queue *q, struct node *n) {
    n->next = 0;
    if (q->last != 0) q->first = n;
    else q->last->next = n;
    q->last = n;
}
