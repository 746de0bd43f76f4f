/*---
summary = "Releases each of {items}."
family = "memory"
shapes = { items = "sequence[count]" }
specialises = ["for-each"]
---*/
void any_release(void *);
int any_condition(void);
void free(void *);

void plan(void **items, int count) {
    for (int i = 0; i < count; i++)
        if (any_condition()) any_release(items[i]);
}

struct entry { char *name; int length; };

void example_fields(struct entry *entries, int used) {
    while (used--)
        if (entries[used].length) free(entries[used].name);
}

void unlike_scratch(const int *sizes, int count, void **scratch) {
    for (int i = 0; i < count; i++)
        if (sizes[i]) free(*scratch), *scratch = 0;
}
