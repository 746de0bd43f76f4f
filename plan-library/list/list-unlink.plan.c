/*---
summary = "Walks a list to the link to a node, and unlinks that node."
family = "list"
uses = ["list-search"]
specialises = ["list-predecessor", "list-nth", "list-pop"]
---*/
struct node { int value; struct node *next; };
int any_more(void);
int any_found(void);
void free(void *);

void plan(struct node **first) {
    struct node **link = first;
    while (any_more()) link = &(*link)->next;
    *link = (*link)->next;
}

/* Walks a list to the link to {target}, and unlinks it. */
void variant_known_node(struct node **first, struct node *target) {
    struct node **link = first;
    while (*link != target && any_more()) link = &(*link)->next;
    *link = target->next;
}

/* Walks a list until it finds a node, and unlinks that through {link}. */
void variant_inside(struct node **first) {
    for (struct node **link = first; any_more(); link = &(*link)->next)
        if (any_found()) {
            *link = (*link)->next;
            return;
        }
}

/* Walks the list at {head} until it finds a node, and unlinks it from {before}, which trails one behind. */
void variant_trailing(struct node *head) {
    struct node *before = 0;
    for (struct node *node = head; any_more(); before = node, node = node->next)
        if (any_found()) {
            before->next = node->next;
            return;
        }
}

/* Walks the list at {head} to a node, and then unlinks it from {before}, which trails one behind. */
void variant_trailing_then(struct node *head) {
    struct node *before = 0, *node = head;
    for (; any_more(); node = node->next) before = node;
    before->next = node->next;
}

/* Walks the list at {head} to the node before one, and unlinks that one. */
void variant_one_ahead(struct node *head) {
    struct node *node = head;
    while (any_more()) node = node->next;
    node->next = node->next->next;
}

/* Walks the list at {head} to the node before {target}, and unlinks {target}. */
void variant_before_known_node(struct node *head, struct node *target) {
    struct node *node = head;
    while (node->next != target && any_more()) node = node->next;
    node->next = target->next;
}

struct set { struct node *members; };

int example_by_value(struct set *s, int value) {
    struct node *p = s->members, *last = 0;
    while (p) {
        if (p->value == value) {
            if (last) last->next = p->next;
            else s->members = p->next;
            free(p);
            return 1;
        }
        last = p;
        p = p->next;
    }
    return 0;
}

void unlike_truncates(struct node **link, int value) {
    while (*link && (*link)->value != value) link = &(*link)->next;
    *link = 0;
}
