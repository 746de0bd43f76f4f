/*---
summary = "Closes or clears each of {items}, with {any_call_close}."
family = "memory"
shapes = { items = "sequence[count]" }
specialises = ["for-each", "try-each", "set-each"]
calls = { any_call_close = ["close", "=clear", "cleanup", "=reset", "finalize", "deinit", "dispose", "shutdown"] }
mainly = true
---*/
void any_call_close(int);
int any_test(void);
int close(int);

void plan(const int *items, int count) {
    for (int i = 0; i < count; i++) any_call_close(items[i]);
}

/* Closes or clears each of {items} where a condition holds, with {any_call_close}. */
void variant_some(const int *items, int count) {
    for (int i = 0; i < count; i++)
        if (any_test()) any_call_close(items[i]);
}

struct peer { int socket; struct peer *next; };

void example_sockets(struct peer *p) {
    for (; p; p = p->next)
        if (p->socket >= 0) close(p->socket);
}

int open(const char *, int);

void unlike_own_temporary(const char **paths, int count) {
    for (int i = 0; i < count; i++) close(open(paths[i], 0));
}

/* Starts from 1, so the first one stays open. */
void bug_first_left_out(const int *items, int count) {
    for (int i = 1; i < count; i++) any_call_close(items[i]);
}

/* Closes a handle from past the end, which may be someone else's. */
void bug_past_the_end(const int *items, int count) {
    for (int i = 0; i <= count; i++) any_call_close(items[i]);
}
