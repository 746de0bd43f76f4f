/*---
summary = "Follows {next} from {head} to the last node."
family = "list"
shapes = { head = "list" }
specialises = ["list-search"]
alone = true
---*/
struct node { int value; struct node *next; };

struct node *plan(struct node *head) {
    if (!head) return 0;
    struct node *node = head;
    while (node->next) node = node->next;
    return node;
}

/* Follows {next} from {head}, leaving the last node in {last}. */
struct node *variant_trailing(struct node *head) {
    struct node *last = 0;
    for (struct node *node = head; node; node = node->next) last = node;
    return last;
}

/* Moves {link} along a list to the empty link at its end. */
struct node **variant_by_link(struct node **first) {
    struct node **link = first;
    while (*link) link = &(*link)->next;
    return link;
}

/* Walks from {head} along the links to the last node but one. */
struct node *variant_last_but_one(struct node *head) {
    if (!head || !head->next) return 0;
    struct node *node = head;
    while (node->next->next) node = node->next;
    return node;
}

struct scope { struct scope *outer; const char *name; };

const char *example_outermost(const struct scope *s) {
    for (;;) {
        const struct scope *up = s->outer;
        if (up == 0) break;
        s = up;
    }
    return s->name;
}

struct node *unlike_first_negative(struct node *p) {
    while (p && p->value >= 0) p = p->next;
    return p;
}

/* Steps from the head each time, so it loops for ever at the second node. */
struct node *bug_never_moves_on(struct node *head) {
    if (!head) return 0;
    struct node *node = head;
    while (node->next) node = head->next;
    return node;
}
