/*---
summary = "Looks through the list {head} for {wanted}."
family = "list"
shapes = { head = "list" }
specialises = ["linear-search", "list-nth"]
alone = true
avoids = [
    "add", "addf", "alloc", "append", "=cat", "create", "ensure", "fgets", "grow", "=init", "insert", "=join", "push",
    "=put", "=read", "recv", "send", "=set", "=start", "strlcat", "write",
]
constants = ["wanted != 0", "target != 0"]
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

/* Walks the list at {head} until it comes to the node {target}. */
int variant_for_a_node(const struct node *head, const struct node *target) {
    for (const struct node *node = head; node; node = node->next)
        if (node == target) return 1;
    return 0;
}

/* Walks a list to the link, {link}, that points to {target}. */
struct node **variant_for_the_link_to_a_node(struct node **first, const struct node *target) {
    struct node **link = first;
    while (*link != target) link = &(*link)->next;
    return link;
}

const struct node *example_recursive(const struct node *n, int x) {
    if (!n || n->value == x) return n;
    return example_recursive(n->next, x);
}

struct scope { struct scope *outer; };
int example_ancestor(const struct scope *inner, const struct scope *candidate) {
    while (inner && inner != candidate) inner = inner->outer;
    return inner != 0;
}

const struct node *unlike_last(const struct node *head) {
    while (head->next) head = head->next;
    return head;
}

/* Steps from the head each time, so it loops for ever at the second node. */
const struct node *bug_never_moves_on(const struct node *head, int wanted) {
    for (const struct node *node = head; node; node = head->next)
        if (node->value == wanted) return node;
    return 0;
}
