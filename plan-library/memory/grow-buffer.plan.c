/*---
summary = "Grows {buffer} when it runs out of room, reallocating it and raising its capacity."
family = "memory"
---*/
void *any_allocation(void *);
int any_condition(void);
int any_larger(void);
void *realloc(void *, unsigned long);

/* `n` is the capacity. It is no named role, since a write beside the real one can pass for it. */
void plan(void **buffer, int *n, int needed) {
    if (needed > *n && any_condition()) {
        *n = any_larger();
        *buffer = any_allocation(*buffer);
    }
}

void variant_exactly_full(void **buffer, int *n, int used) {
    if (used == *n && any_condition()) {
        *n = any_larger();
        *buffer = any_allocation(*buffer);
    }
}

struct vector { int *items; int count, room; };

int example_checked(struct vector *v, int item) {
    if (v->count + 1 > v->room) {
        int room = v->room ? v->room * 2 : 8;
        int *larger = realloc(v->items, room * sizeof *larger);
        if (!larger) return -1;
        v->items = larger;
        v->room = room;
    }
    v->items[v->count++] = item;
    return 0;
}

void unlike_trims(struct vector *v) {
    if (v->count < v->room) {
        v->room = v->count;
        v->items = realloc(v->items, v->count * sizeof(int));
    }
}

/* Asks for the size that it already has, so the next item is stored past the end. */
int bug_never_grows(struct vector *v, int item) {
    if (v->count + 1 > v->room) {
        int room = v->room ? v->room * 1 : 8;
        int *larger = realloc(v->items, room * sizeof *larger);
        if (!larger) return -1;
        v->items = larger;
        v->room = room;
    }
    v->items[v->count++] = item;
    return 0;
}
