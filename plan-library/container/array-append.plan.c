/*---
summary = "Appends {item} to {items}, counting it in the length that {container} keeps."
family = "container"
---*/
struct vector { int count; };

void plan(struct vector *container, int *items, int item) {
    items[container->count] = item;
    container->count += 1;
}

/* Pushes {item} on the stack {items}, raising the top that {container} keeps. */
void variant_top_index(struct vector *container, int *items, int item) {
    container->count += 1;
    items[container->count] = item;
}

struct stack { double values[32]; int depth; };

void example_checked(struct stack *s, double value) {
    if (s->depth == 32) return;
    s->values[s->depth++] = value;
}

void unlike_overwrites(struct stack *s, double value) { s->values[s->depth] = value; }

char *unlike_moving_pointer(char *out, char c) {
    *out++ = c;
    return out;
}
