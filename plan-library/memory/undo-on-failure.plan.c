/*---
summary = "Allocates {first} and then {second}, releasing the first again if the second fails."
family = "memory"
---*/
void *any_allocation(void);
void any_release(void *);
int any_condition(void);
void *malloc(unsigned long);
void free(void *);

void plan(void) {
    void *first = any_allocation();
    void *second = any_allocation();
    if (!second && any_condition()) any_release(first);
}

struct table { int *slots; };

struct table *example_constructor(int size) {
    struct table *t = malloc(sizeof *t);
    if (!t) return 0;
    t->slots = malloc(size * sizeof *t->slots);
    if (t->slots) return t;
    free(t);
    return 0;
}

struct table *unlike_leaks(int size) {
    struct table *t = malloc(sizeof *t);
    t->slots = malloc(size * sizeof *t->slots);
    return t->slots ? t : 0;
}
