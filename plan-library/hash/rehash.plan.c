/*---
summary = "Moves each node of the chain {node} to the front of its bucket in {buckets}, as in resizing a hash table."
family = "hash"
specialises = ["list-push", "list-update-each", "fill-records"]
---*/
int any_more(void);
struct node { unsigned hash; struct node *next; };
unsigned any_bucket(struct node *);

void plan(struct node *node, struct node **buckets) {
    while (any_more()) {
        struct node *rest = node->next;
        unsigned bucket = any_bucket(node);
        node->next = buckets[bucket];
        buckets[bucket] = node;
        node = rest;
    }
}

void example_whole_table(struct node **old, int n, struct node **fresh, unsigned mask) {
    for (int i = 0; i < n; i++)
        for (struct node *e = old[i], *after; e; e = after) {
            struct node **head = &fresh[e->hash & mask];
            after = e->next;
            e->next = *head;
            *head = e;
        }
}

void unlike_one_list(struct node *node, struct node **list) {
    while (node) {
        struct node *rest = node->next;
        node->next = *list;
        *list = node;
        node = rest;
    }
}

/* Indexes by the length, so it only ever moves a chain from past the end of the old table. */
void bug_same_bucket(struct node **old, int n, struct node **fresh, unsigned mask) {
    for (int i = 0; i < n; i++)
        for (struct node *e = old[n], *after; e; e = after) {
            struct node **head = &fresh[e->hash & mask];
            after = e->next;
            e->next = *head;
            *head = e;
        }
}
