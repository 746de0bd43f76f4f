/*---
summary = "Counts its way along the list at {head}, to reach a node by its position."
family = "list"
specialises = ["for-each"]
alone = true
---*/
struct node { int value; struct node *next; };
int any_limit_only(int);
int any_more(void);

struct node *plan(struct node *head) {
    struct node *node = head;
    for (int i = 0; any_limit_only(i) && any_more(); i++) node = node->next;
    return node;
}

int example_countdown(const struct node *p, int index) {
    while (p && index > 0) {
        p = p->next;
        index--;
    }
    return p ? p->value : -1;
}

struct node *unlike_last(struct node *p) {
    while (p->next) p = p->next;
    return p;
}
