/*---
summary = "Walks the lists at {left} and {right} in step, until a pair of nodes fails a comparison."
family = "list"
specialises = ["list-search", "string-compare", "try-each", "compare-arrays"]
alone = true
---*/
struct node { int value; struct node *next; };
int any_more(void);
int any_difference(const struct node *, const struct node *);

int plan(const struct node *left, const struct node *right) {
    for (; any_more(); left = left->next, right = right->next)
        if (any_difference(left, right)) return 0;
    return 1;
}

int example_equal(const struct node *a, const struct node *b) {
    while (a && b && a->value == b->value) {
        a = a->next;
        b = b->next;
    }
    return a == b;
}

int unlike_shorter(const struct node *a, const struct node *b) {
    for (; a; a = a->next) {
        if (!b) return 0;
        b = b->next;
    }
    return 1;
}

/* Compares a node with itself, so any two lists of one length seem equal. */
int bug_with_itself(const struct node *a, const struct node *b) {
    while (a && b && a->value == a->value) {
        a = a->next;
        b = b->next;
    }
    return a == b;
}
