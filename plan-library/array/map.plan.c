/*---
summary = "Fills {target} with a value worked out from each of {items}."
family = "array"
shapes = { items = "sequence[count]" }
specialises = ["generate"]
different = ["target", "items"]
---*/
int any_function(int);
int any_test(int);

void plan(int *target, const int *items, int count) {
    for (int i = 0; i < count; i++) target[i] = any_function(items[i]);
}

/* Stores in {target} a value worked out from each of {items} that passes a test. */
void variant_some(int *target, const int *items, int count) {
    for (int i = 0; i < count; i++)
        if (any_test(items[i])) target[i] = any_function(items[i]);
}

void example_pointers(short *out, const float *in, int n) {
    while (n-- > 0) {
        float x = *in++;
        *out++ = (short)(x * x + 0.5f);
    }
}

struct box { int width; struct box *next; };

void example_list(int *areas, const struct box *first) {
    for (const struct box *b = first; b; b = b->next) *areas++ = b->width * b->width;
}

void unlike_running_total(int *target, const int *items, int count) {
    int total = 0;
    for (int i = 0; i < count; i++) {
        total += items[i];
        target[i] = total;
    }
}

/* Reads and writes one element past the end. */
void bug_past_the_end(int *target, const int *items, int count) {
    for (int i = 0; i <= count; i++) target[i] = any_function(items[i]);
}

/* Starts from 1, so the first result is never set. */
void bug_first_left_out(int *target, const int *items, int count) {
    for (int i = 1; i < count; i++) target[i] = any_function(items[i]);
}

/* Counts away from 0, so it runs on past the end of both arrays. */
void bug_counts_up(short *out, const float *in, int n) {
    while (n++ > 0) {
        float x = *in++;
        *out++ = (short)(x * x + 0.5f);
    }
}
