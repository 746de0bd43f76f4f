/*---
summary = "Appends {item} to {items}, counting it in {length}."
family = "container"
constants = ["!item"]
---*/
struct vector { int length; };

void plan(struct vector *container, int *items, int item) {
    items[container->length] = item;
    container->length += 1;
}

/* Raises {length} and stores {item} there, on top of {items}. */
void variant_top_index(struct vector *container, int *items, int item) {
    container->length += 1;
    items[container->length] = item;
}

struct stack { double values[32]; int depth; };

void example_checked(struct stack *s, double value) {
    if (s->depth == 32) return;
    s->values[s->depth++] = value;
}

void unlike_overwrites(struct stack *s, double value) { s->values[s->depth] = value; }

void unlike_terminates(struct stack *s) { s->values[++s->depth] = 0; }

char *unlike_moving_pointer(char *out, char c) {
    *out++ = c;
    return out;
}
