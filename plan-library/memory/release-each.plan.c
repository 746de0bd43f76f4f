/*---
summary = "Releases each of {items}."
family = "memory"
shapes = { items = "sequence[count]" }
specialises = ["for-each"]
---*/
void any_release(void *);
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

/* Releases those of {items} that pass a test. */
void variant_some(void **items, int count) {
    for (int i = 0; i < count; i++)
        if (any_test()) any_release(items[i]);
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
