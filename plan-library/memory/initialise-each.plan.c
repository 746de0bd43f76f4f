/*---
summary = "Sets up each of {items}, with {any_call_init}."
family = "memory"
shapes = { items = "sequence[count]" }
specialises = ["for-each", "try-each", "set-each"]
calls = { any_call_init = ["=init", "initialize", "initialise", "setup"], any_call_make = ["new", "create", "open", "make"] }
mainly = true
---*/
void any_call_init(int);
void *any_call_make(void);

void plan(const int *items, int count) {
    for (int i = 0; i < count; i++) any_call_init(items[i]);
}

/* Makes a new object for each place in {objects}, with {any_call_make}. */
void variant_new(void **objects, int count) {
    for (int i = 0; i < count; i++) objects[i] = any_call_make();
}

struct lock { int state; };
void lock_init(struct lock *);

void example_by_address(struct lock *locks, int n) {
    while (n--) lock_init(&locks[n]);
}

void unlike_same_one(struct lock *scratch, int *out, int n) {
    for (int i = 0; i < n; i++) {
        lock_init(scratch);
        out[i] = scratch->state;
    }
}

/* Starts from 1, so the first item is used without having been set up. */
void bug_first_left_out(const int *items, int count) {
    for (int i = 1; i < count; i++) any_call_init(items[i]);
}

/* Sets up an item past the last one. */
void bug_past_the_end(const int *items, int count) {
    for (int i = 0; i <= count; i++) any_call_init(items[i]);
}
