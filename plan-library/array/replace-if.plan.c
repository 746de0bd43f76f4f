/*---
summary = "Replaces with {replacement} each element of {items} that passes a test."
family = "array"
mainly = true
specialises = ["update-some", "fill-some"]
---*/
int any_test(int);

void plan(int *items, int count, int replacement) {
    for (int i = 0; i < count; i++)
        if (any_test(items[i])) items[i] = replacement;
}

void example_pointer(float *p, float *end) {
    for (; p < end; p++) {
        if (*p > 0.001f) continue;
        *p = 0;
    }
}

void unlike_all(int *items, int count, int replacement) {
    for (int i = 0; i < count; i++) items[i] = replacement;
}

/* Starts from 1, so the first element is never replaced. */
void bug_first_left_out(int *items, int count, int replacement) {
    for (int i = 1; i < count; i++)
        if (any_test(items[i])) items[i] = replacement;
}

/* Tests, and may overwrite, one element past the end. */
void bug_past_the_end(int *items, int count, int replacement) {
    for (int i = 0; i <= count; i++)
        if (any_test(items[i])) items[i] = replacement;
}
