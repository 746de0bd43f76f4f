/*---
summary = "Changes those elements of {items} that pass a test."
family = "array"
mainly = true
specialises = ["for-each", "map"]
---*/
int any_test(int);
int any_function(int);

void plan(int *items, int count) {
    for (int i = 0; i < count; i++)
        if (any_test(items[i])) items[i] = any_function(items[i]);
}

void example_renumber(short *p, int n, int removed) {
    for (; n > 0; n--, p++)
        if (*p > removed) --*p;
}

void unlike_all(int *items, int count) {
    for (int i = 0; i < count; i++) items[i] /= 3;
}

/* Tests, and may change, one element past the end. */
void bug_past_the_end(int *items, int count) {
    for (int i = 0; i <= count; i++)
        if (any_test(items[i])) items[i] = any_function(items[i]);
}
