/*---
summary = "Unlinks from a list every node that passes a test."
family = "list"
specialises = ["for-each", "release-each", "list-pop", "remove-each", "fill-records"]
---*/
struct node { int value; struct node *next; };
int any_more(void);
int any_test(void);
void free(void *);

void plan(struct node **first) {
    struct node **link = first;
    while (any_more())
        if (any_test()) *link = (*link)->next;
        else link = &(*link)->next;
}

/* Unlinks from the list at {head} every node that passes a test, looking one node ahead. */
void variant_one_ahead(struct node *head) {
    struct node *node = head;
    while (any_more())
        if (any_test()) node->next = node->next->next;
        else node = node->next;
}

/* Unlinks from the list at {head} every node that passes a test, with {before} at the last one kept. */
void variant_trailing(struct node *head, struct node *before) {
    for (struct node *node = head; any_more(); node = node->next)
        if (any_test()) before->next = node->next;
        else before = node;
}

void example_negatives(struct node **p) {
    struct node *n;
    while ((n = *p) != 0) {
        if (n->value >= 0) {
            p = &n->next;
            continue;
        }
        *p = n->next;
        free(n);
    }
}

void unlike_clears_values(struct node *p) {
    for (; p; p = p->next)
        if (p->value < 0) p->value = 0;
}

/* Goes on only where the list has ended, and so follows a null pointer. */
void bug_test_inverted(struct node **p) {
    struct node *n;
    while ((n = *p) == 0) {
        if (n->value >= 0) {
            p = &n->next;
            continue;
        }
        *p = n->next;
        free(n);
    }
}
