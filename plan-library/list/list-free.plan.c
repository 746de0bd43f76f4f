/*---
summary = "Releases every node of the list at {head}."
family = "list"
specialises = ["release-each", "list-pop", "list-update-each", "remove-each", "close-each"]
---*/
struct node { int value; struct node *next; };
void any_release(struct node *);
void free(void *);

void plan(struct node *head, const struct node *end) {
    struct node *node = head;
    while (node != end) {
        struct node *rest = node->next;
        any_release(node);
        node = rest;
    }
}

struct queue { struct node *front; };

void example_from_the_front(struct queue *q) {
    for (struct node *gone; (gone = q->front); free(gone)) q->front = gone->next;
}

void unlike_only_the_front(struct node **head, int level) {
    while (*head && (*head)->value > level) {
        struct node *gone = *head;
        *head = gone->next;
        free(gone);
    }
}

void unlike_only_the_last(struct node *p) {
    while (p->next) p = p->next;
    free(p);
}

/* Takes the link of the first node each time, which has been released after the first round. */
void bug_never_moves_on(struct node *head, const struct node *end) {
    struct node *node = head;
    while (node != end) {
        struct node *rest = head->next;
        any_release(node);
        node = rest;
    }
}
