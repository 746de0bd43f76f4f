/*---
summary = "Takes the last of {items} off, lowering the length that {container} keeps."
family = "container"
---*/
struct vector { int count; };

int plan(struct vector *container, const int *items) {
    container->count -= 1;
    return items[container->count];
}

/* Pops the stack {items}, lowering the top that {container} keeps. */
int variant_top_index(struct vector *container, const int *items) {
    int item = items[container->count];
    container->count -= 1;
    return item;
}

struct stack { double values[32]; int depth; };

double example_checked(struct stack *s) {
    if (s->depth == 0) return 0;
    return s->values[--s->depth];
}

double unlike_peeks(const struct stack *s) { return s->values[s->depth - 1]; }
