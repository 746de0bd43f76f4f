/*---
summary = "Reverses the list {head} by turning its links round."
family = "list"
distinctive = true
shapes = { head = "list" }
specialises = ["list-build", "list-push", "fill-records", "list-append"]
---*/
struct node { int key; struct node *next, *previous; };

struct node *plan(struct node *head) {
    struct node *reversed = 0;
    while (head) {
        struct node *rest = head->next;
        head->next = reversed;
        reversed = head;
        head = rest;
    }
    return reversed;
}

struct node *variant_looking_ahead(struct node *head) {
    struct node *reversed = 0, *rest = head->next;
    while (rest) {
        head->next = reversed;
        reversed = head;
        head = rest;
        rest = rest->next;
    }
    head->next = reversed;
    return head;
}

struct node *example_recursive(struct node *p) {
    if (!p || !p->next) return p;
    struct node *last = example_recursive(p->next);
    p->next->next = p;
    p->next = 0;
    return last;
}

void example_doubly_linked(struct node **list) {
    for (struct node *p = *list; p; p = p->previous) {
        struct node *t = p->previous;
        p->previous = p->next;
        p->next = t;
        *list = p;
    }
}

/* Sets the backward links, and leaves the order as it was. */
struct node *unlike_link_back(struct node *head) {
    struct node *before = 0;
    while (head) {
        head->previous = before;
        before = head;
        head = head->next;
    }
    return before;
}

/* Takes the link after it has been turned round, so the rest of the list is lost. */
struct node *bug_rest_lost(struct node *head) {
    struct node *reversed = 0, *rest;
    while (head) {
        head->next = reversed;
        rest = head->next;
        reversed = head;
        head = rest;
    }
    return reversed;
}
