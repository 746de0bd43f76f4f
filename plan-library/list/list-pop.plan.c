/*---
summary = "Unlinks the node that {head} points to, and releases it."
family = "list"
---*/
struct node { int value; struct node *next; };
void any_release(struct node *);
void free(void *);

void plan(struct node **head) {
    struct node *first = *head;
    *head = first->next;
    any_release(first);
}

struct stack { struct node *top; };

int example_with_value(struct stack *s) {
    struct node *rest = s->top->next;
    int value = s->top->value;
    free(s->top);
    s->top = rest;
    return value;
}

void unlike_moves_on(struct stack *s) { s->top = s->top->next; }
