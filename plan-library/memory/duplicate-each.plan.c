/*---
summary = "Fills {copies} with a duplicate of each of {items}, made by {any_call_duplicate}."
family = "memory"
shapes = { items = "sequence[count]" }
specialises = ["allocate-each", "try-each", "map"]
calls = { any_call_duplicate = ["dup", "strdup", "strndup", "duplicate", "clone", "copy"] }
---*/
char *any_call_duplicate(const char *);
char *strdup(const char *);
char *strchr(const char *, int);

void plan(char **copies, const char **items, int count) {
    for (int i = 0; i < count; i++) copies[i] = any_call_duplicate(items[i]);
}

int example_checked(char **to, const char **from) {
    while (*from)
        if (!(*to++ = strdup(*from++))) return -1;
    return 0;
}

void unlike_points_into(char **to, const char **from, int n) {
    for (int i = 0; i < n; i++) to[i] = strchr(from[i], '=');
}

/* Duplicates an item from past the end, and stores the copy there too. */
void bug_past_the_end(char **copies, const char **items, int count) {
    for (int i = 0; i <= count; i++) copies[i] = any_call_duplicate(items[i]);
}

/* Starts from 1, so the first copy is never made. */
void bug_first_left_out(char **copies, const char **items, int count) {
    for (int i = 1; i < count; i++) copies[i] = any_call_duplicate(items[i]);
}
