/*---
summary = "Links {added} in at the front of the list at {head}."
family = "list"
---*/
struct node { int value; struct node *next; };
void *malloc(unsigned long);

void plan(struct node **head, struct node *added) {
    added->next = *head;
    *head = added;
}

struct stack { struct node *top; int depth; };

void example_new_node(struct stack *s, int value) {
    struct node *below = s->top, *fresh = malloc(sizeof *fresh);
    s->top = fresh;
    fresh->value = value;
    fresh->next = below;
    s->depth++;
}

/* Drops what the list held. */
void unlike_only_node(struct node **head, struct node *added) {
    added->next = 0;
    *head = added;
}

/* Moves the head before linking to it, so the new node points to itself and the list is lost. */
void bug_links_to_itself(struct node **head, struct node *added) {
    *head = added;
    added->next = *head;
}
