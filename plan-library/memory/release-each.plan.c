/*---
summary = "Releases each of {items}."
family = "memory"
shapes = { items = "sequence[count]" }
specialises = ["for-each", "try-each"]
mainly = true
calls = { any_call_unmap = ["=decr", "munmap", "unmap"] }
---*/
void any_release(void *);
void any_call_unmap(void *);
int any_test(void);
void free(void *);

void plan(void **items, int count) {
    for (int i = 0; i < count; i++) any_release(items[i]);
}

/* Releases each of {items} that is not null. */
void variant_unless_null(void **items, int count) {
    for (int i = 0; i < count; i++)
        if (items[i]) any_release(items[i]);
}

/* Releases each of {items} where a condition holds. */
void variant_some(void **items, int count) {
    for (int i = 0; i < count; i++)
        if (any_test()) any_release(items[i]);
}

/* Lets go of each of {items}, with {any_call_unmap}. */
void variant_let_go(void **items, int count) {
    for (int i = 0; i < count; i++) any_call_unmap(items[i]);
}

struct entry { char *name; int length; };

void example_fields(struct entry *entries, int used) {
    while (used--)
        if (entries[used].length) free(entries[used].name);
}

char *strdup(const char *);
void show(const char *);

void unlike_temporary(char **names, int count) {
    for (int i = 0; i < count; i++) {
        char *copy = strdup(names[i]);
        show(copy);
        free(copy);
    }
}

void unlike_scratch(const int *sizes, int count, void **scratch) {
    for (int i = 0; i < count; i++)
        if (sizes[i]) free(*scratch), *scratch = 0;
}

/* Starts from 1, so the first item leaks. */
void bug_first_left_out(void **items, int count) {
    for (int i = 1; i < count; i++) any_release(items[i]);
}

/* Releases a pointer from past the end. */
void bug_past_the_end(void **items, int count) {
    for (int i = 0; i <= count; i++) any_release(items[i]);
}
