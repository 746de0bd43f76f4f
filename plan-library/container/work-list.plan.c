/*---
summary = "Works through {pending}: takes an item off with {any_call_take}, and may add more with {any_call_add}."
family = "container"
specialises = ["drain", "add-each", "build-up"]
calls = { any_call_take = ["pop", "dequeue", "=take"], any_call_get = ["get"], any_call_put = ["put"], any_call_add = ["add", "append", "push", "insert", "enqueue"] }
---*/
struct queue;
void *any_call_take(struct queue *);
void any_call_add(struct queue *);
void *any_call_get(struct queue *);
void any_call_put(struct queue *);
int any_test(void *);
int any_more(void);
int any_neighbours(void);
int any_condition(void);

void plan(struct queue *pending) {
    while (any_more()) {
        any_call_take(pending);
        while (any_neighbours())
            if (any_condition()) any_call_add(pending);
    }
}

void variant_no_inner_loop(struct queue *pending) {
    while (any_more()) {
        void *item = any_call_take(pending);
        if (any_test(item)) any_call_add(pending);
    }
}

/* Works through {pending}: takes an item off with {any_call_get}, and may add more with {any_call_put}. */
void variant_get_and_put(struct queue *pending) {
    while (any_more()) {
        any_call_get(pending);
        while (any_neighbours())
            if (any_condition()) any_call_put(pending);
    }
}

struct node { struct node *left, *right; int depth; };
struct node *dequeue(struct queue *);
void enqueue(struct queue *, struct node *);

void example_level_order(struct queue *q) {
    for (struct node *n; (n = dequeue(q)) != 0;) {
        if (n->left) enqueue(q, n->left);
        if (n->right) enqueue(q, n->right);
    }
}

void unlike_moves_across(struct queue *from, struct queue *to) {
    for (struct node *n; (n = dequeue(from)) != 0;) enqueue(to, n);
}
