/*---
summary = "Copies the nodes of the list at {head}, or what they hold, into {array}."
family = "list"
specialises = ["for-each", "copy-array"]
---*/
struct node { int value; struct node *next; };
int any_more(void);

void plan(struct node *head, struct node **array) {
    int i = 0;
    for (struct node *node = head; any_more(); node = node->next) array[i++] = node;
}

/* Copies a value from each node of the list at {head} into {array}. */
void variant_values(struct node *head, int *array) {
    int i = 0;
    for (struct node *node = head; any_more(); node = node->next) array[i++] = node->value;
}

void example_pointer(const struct node *p, int *out, int room) {
    while (p && room--) {
        *out++ = p->value;
        p = p->next;
    }
}

void unlike_array_to_list(struct node *p, const int *in) {
    for (; p; p = p->next) p->value = *in++;
}

/* Never sets the index to 0, so the nodes are stored at an unknown place. */
void bug_not_initialised(struct node *head, struct node **array) {
    int i;
    for (struct node *node = head; any_more(); node = node->next) array[i++] = node;
}
