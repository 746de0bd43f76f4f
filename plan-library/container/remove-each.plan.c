/*---
summary = "Removes each of {items}, with {any_call_remove}."
family = "container"
shapes = { items = "sequence[count]" }
specialises = ["for-each", "try-each", "set-each"]
calls = { any_call_remove = ["=remove", "=delete", "del", "unlink", "erase", "evict", "unregister"] }
mainly = true
---*/
struct set;
void any_call_remove(int);
int any_test(void);
void set_erase(struct set *, int);
int set_has(struct set *, int);

void plan(const int *items, int count) {
    for (int i = 0; i < count; i++) any_call_remove(items[i]);
}

/* Removes each of {items} where a condition holds, with {any_call_remove}. */
void variant_some(const int *items, int count) {
    for (int i = 0; i < count; i++)
        if (any_test()) any_call_remove(items[i]);
}

void example_difference(struct set *s, const int *key, const int *end) {
    for (; key != end; key++)
        if (set_has(s, *key)) set_erase(s, *key);
}

void unlike_same_key(struct set *s, int key) {
    while (set_has(s, key)) set_erase(s, key);
}

/* Removes one item too many, which it takes from past the end. */
void bug_past_the_end(const int *items, int count) {
    for (int i = 0; i <= count; i++) any_call_remove(items[i]);
}
