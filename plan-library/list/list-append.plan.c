/*---
summary = "Walks to the end of the list {head} and links {added} there."
family = "list"
distinctive = true
shapes = { head = "list", added = "node" }
specialises = ["list-last", "list-predecessor"]
---*/
struct node { int key; struct node *next; };
void *malloc(unsigned long);

struct node *plan(struct node *head, struct node *added) {
    if (!head) return added;
    struct node *last = head;
    while (last->next) last = last->next;
    last->next = added;
    return head;
}

/* Walks to the end of the list {head} and adds a node there. */
struct node *variant_new_node(struct node *head) {
    struct node **link = &head;
    while (*link) link = &(*link)->next;
    *link = malloc(sizeof **link);
    (*link)->next = 0;
    return head;
}

struct node *example_recursive(struct node *p, struct node *fresh) {
    if (p == 0) return fresh;
    p->next = example_recursive(p->next, fresh);
    return p;
}

struct queue { struct node *front; int length; };

void example_trailing_pointer(struct queue *q, int value) {
    struct node *fresh = malloc(sizeof *fresh), *before = 0;
    fresh->key = value;
    fresh->next = 0;
    for (struct node *p = q->front; p; p = p->next) before = p;
    if (before) before->next = fresh;
    else q->front = fresh;
    q->length++;
}

/* Finds the last node, and changes nothing. */
struct node *unlike_last(struct node *head) {
    while (head->next) head = head->next;
    return head;
}

/* Walks to the end to cut the last node off. */
void unlike_drop_last(struct node *head) {
    while (head->next->next) head = head->next;
    head->next = 0;
}

/* Steps from the head each time, so it loops for ever at the second node. */
struct node *bug_never_moves_on(struct node *head, struct node *added) {
    if (!head) return added;
    struct node *last = head;
    while (last->next) last = head->next;
    last->next = added;
    return head;
}
