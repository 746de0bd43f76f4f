/*---
summary = "Counts the nodes of the list {head}."
family = "list"
shapes = { head = "list" }
specialises = ["list-last", "list-nth"]
---*/
struct node { int value; struct node *next; };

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

int example_recursive(const struct node *n) { return n == 0 ? 0 : 1 + example_recursive(n->next); }

const struct node *unlike_last(const struct node *head) {
    while (head->next) head = head->next;
    return head;
}
