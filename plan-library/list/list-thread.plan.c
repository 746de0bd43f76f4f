/*---
summary = "Links the elements of {nodes} into a list, each to its neighbour."
family = "list"
specialises = ["for-each", "generate", "map", "copy-array", "fill-records"]
---*/
struct node { int value; struct node *next; };

void plan(struct node *nodes, int count) {
    for (int i = 0; i < count - 1; i++) nodes[i].next = &nodes[i + 1];
}

/* Links the nodes that {nodes} points to into a list, each to its neighbour. */
void variant_pointers(struct node **nodes, int count) {
    for (int i = 1; i < count; i++) nodes[i - 1]->next = nodes[i];
}

void example_free_list(struct node *p, struct node *last) {
    for (; p < last; p++) p->next = p + 1;
}

void unlike_each_to_itself(struct node *nodes, int count) {
    for (int i = 0; i < count; i++) nodes[i].next = &nodes[i];
}

/* Links the first node from the one before it, which is outside the array. */
void bug_before_the_start(struct node **nodes, int count) {
    for (int i = 0; i < count; i++) nodes[i - 1]->next = nodes[i];
}
