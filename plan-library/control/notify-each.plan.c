/*---
summary = "Notifies each of {items}, with {any_call_notify}."
family = "control"
shapes = { items = "sequence[count]" }
specialises = ["for-each", "try-each", "write-each"]
calls = { any_call_notify = ["notify", "=wake", "wakeup", "=broadcast"] }
mainly = true
---*/
void any_call_notify(int);
int any_test(void);

void plan(const int *items, int count) {
    for (int i = 0; i < count; i++) any_call_notify(items[i]);
}

/* Notifies each of {items} where a condition holds, with {any_call_notify}. */
void variant_some(const int *items, int count) {
    for (int i = 0; i < count; i++)
        if (any_test()) any_call_notify(items[i]);
}

struct listener { struct listener *next; int muted; };
void listener_notify(struct listener *, const char *);

void example_listeners(struct listener *l, const char *event) {
    for (; l; l = l->next) {
        if (l->muted) continue;
        listener_notify(l, event);
    }
}

void unlike_the_same_one_again(struct listener *l, int times) {
    while (times--) listener_notify(l, "tick");
}

/* Starts from 1, so the first listener is never told. */
void bug_first_left_out(const int *items, int count) {
    for (int i = 1; i < count; i++) any_call_notify(items[i]);
}
