/*---
summary = "Counts the nodes of the list {head}."
family = "list"
shapes = { head = "list" }
specialises = ["list-last", "list-nth"]
calls = { any_call_next = ["next", "prev"] }
---*/
struct node { int value; struct node *next; };
struct node *any_call_next(const struct node *);

int plan(const struct node *head) {
    int length = 0;
    for (const struct node *node = head; node; node = node->next) length++;
    return length;
}

/* Counts the nodes of the list {head}, stopping at the last. */
int variant_to_the_last(const struct node *head) {
    int length = 1;
    for (const struct node *node = head; node->next; node = node->next) length++;
    return length;
}

/* Counts the nodes of a circular list, until it is back at {end}. */
int variant_circular(const struct node *head, const struct node *end) {
    int length = 0;
    for (const struct node *node = head; node != end; node = node->next) length++;
    return length;
}

/* Counts the nodes that {any_call_next} steps through. */
int variant_stepped_by_a_call(const struct node *head) {
    int length = 0;
    for (const struct node *node = head; node; node = any_call_next(node)) length++;
    return length;
}

int example_recursive(const struct node *n) { return n == 0 ? 0 : 1 + example_recursive(n->next); }

const struct node *unlike_last(const struct node *head) {
    while (head->next) head = head->next;
    return head;
}

/* Never sets the count to 0, so it starts from whatever was in memory. */
int bug_not_initialised(const struct node *head) {
    int length;
    for (const struct node *node = head; node; node = node->next) length++;
    return length;
}

/* Steps from the head each time, so it loops for ever at the second node. */
int bug_never_moves_on(const struct node *head) {
    int length = 0;
    for (const struct node *node = head; node; node = head->next) length++;
    return length;
}
