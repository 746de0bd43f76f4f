/*---
summary = "Drops a reference to {object}, and releases it when none is left."
family = "memory"
---*/
struct object { int references; char *name; };
void any_release(struct object *);
void free(void *);

void plan(struct object *object) {
    object->references--;
    if (object->references == 0) any_release(object);
}

/* Drops a reference to {object}, and releases it when none is left. */
void variant_at_most_zero(struct object *object) {
    object->references--;
    if (object->references <= 0) any_release(object);
}

void example_early_return(struct object *o) {
    if (!o) return;
    if (--o->references) return;
    free(o->name);
    free(o);
}

void unlike_unconditional(struct object *o) {
    o->references--;
    free(o->name);
}
