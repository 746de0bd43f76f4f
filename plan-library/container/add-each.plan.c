/*---
summary = "Adds each of {items} to {container}, with {any_call_append}."
family = "container"
shapes = { items = "sequence[count]" }
specialises = ["for-each", "try-each", "build-up", "set-each"]
calls = { any_call_append = ["append", "push", "insert", "enqueue", "addf", "addstr", "=put", "=putf"], any_call_add = ["add", "=register"] }
mainly = true
avoids = ["arithmetic", "=ckd", "overflow", "=print", "simd", "subtract"]
---*/
struct set;
void any_call_append(struct set *, int);
void any_call_add(int);
int any_test(void);
void set_insert(struct set *, int);
void set_address(struct set *, int);

void plan(struct set *container, const int *items, int count) {
    for (int i = 0; i < count; i++) any_call_append(container, items[i]);
}

/* Adds each of {items} to {container} where a condition holds, with {any_call_append}. */
void variant_some(struct set *container, const int *items, int count) {
    for (int i = 0; i < count; i++)
        if (any_test()) any_call_append(container, items[i]);
}

/* Adds each of {items}, with {any_call_add}. */
void variant_anywhere(const int *items, int count) {
    for (int i = 0; i < count; i++) any_call_add(items[i]);
}

/* Adds each of {items} where a condition holds, with {any_call_add}. */
void variant_some_anywhere(const int *items, int count) {
    for (int i = 0; i < count; i++)
        if (any_test()) any_call_add(items[i]);
}

struct node { int key; struct node *next; };

void example_from_a_list(struct set *seen, const struct node *p) {
    for (; p; p = p->next) set_insert(seen, p->key);
}

void unlike_other_word(struct set *s, const int *a, int n) {
    for (int i = 0; i < n; i++) set_address(s, a[i]);
}

/* Adds one item too many, which it takes from past the end. */
void bug_past_the_end(struct set *container, const int *items, int count) {
    for (int i = 0; i <= count; i++) any_call_append(container, items[i]);
}
