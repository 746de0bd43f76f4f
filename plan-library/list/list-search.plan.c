/*---
summary = "Looks through the list {head} for {wanted}."
family = "list"
shapes = { head = "list" }
specialises = ["linear-search", "list-nth"]
alone = true
---*/
struct node { int value; struct node *next; };
int any_more(void);
int any_test(int);

const struct node *plan(const struct node *head, int wanted) {
    for (const struct node *node = head; node; node = node->next)
        if (node->value == wanted) return node;
    return 0;
}

/* Looks through the list {head} for the first node that passes a test. */
int variant_first(const struct node *head) {
    for (const struct node *node = head; any_more(); node = node->next)
        if (any_test(node->value)) return 1;
    return 0;
}

/* Looks through the list {head} for the node before the first that passes a test. */
int variant_one_ahead(const struct node *head) {
    for (const struct node *node = head; any_more(); node = node->next)
        if (any_test(node->next->value)) return 1;
    return 0;
}

/* Looks through a list for the link, {link}, to the first node that passes a test. */
int variant_by_link(struct node **first) {
    for (struct node **link = first; any_more(); link = &(*link)->next)
        if (any_test((*link)->value)) return 1;
    return 0;
}

const struct node *example_recursive(const struct node *n, int x) {
    if (!n || n->value == x) return n;
    return example_recursive(n->next, x);
}

const struct node *unlike_last(const struct node *head) {
    while (head->next) head = head->next;
    return head;
}
