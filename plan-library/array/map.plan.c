/*---
summary = "Fills {target} with a value worked out from each of {items}."
family = "array"
shapes = { items = "sequence[count]" }
specialises = ["generate"]
---*/
int any_function(int);

void plan(int *target, const int *items, int count) {
    for (int i = 0; i < count; i++) target[i] = any_function(items[i]);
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
