/*---
summary = "Waits for each of {items} to finish, with {any_call_join}."
family = "control"
shapes = { items = "sequence[count]" }
specialises = ["for-each", "try-each", "wait-until"]
calls = { any_call_join = ["=join", "waitpid"] }
mainly = true
---*/
void any_call_join(int);
int any_condition(void);

void plan(const int *items, int count) {
    for (int i = 0; i < count; i++)
        if (any_condition()) any_call_join(items[i]);
}

struct worker { unsigned long thread; long result; };
int thread_join(unsigned long, void **);
int thread_signal(unsigned long, int);

void example_workers(struct worker *w, struct worker *end) {
    for (; w < end; w++) thread_join(w->thread, 0);
}

void unlike_signals(struct worker *w, int n) {
    for (int i = 0; i < n; i++) thread_signal(w[i].thread, 2);
}

/* Waits for one thread too many, whose handle it takes from past the end. */
void bug_past_the_end(const int *items, int count) {
    for (int i = 0; i <= count; i++)
        if (any_condition()) any_call_join(items[i]);
}

/* Starts from 1, so the first one may still be running afterwards. */
void bug_first_left_out(const int *items, int count) {
    for (int i = 1; i < count; i++)
        if (any_condition()) any_call_join(items[i]);
}
