/*---
summary = "Recurses into each of {children}."
family = "tree"
shapes = { children = "sequence[count]" }
specialises = ["for-each"]
---*/
int any_condition(void);
int any_part(int);

void plan(const int *children, int count) {
    for (int i = 0; i < count; i++)
        if (any_condition()) plan(children + any_part(children[i]), count);
}

struct folder { struct folder *first, *sibling; int open; };

void example_siblings(struct folder *f) {
    f->open = 0;
    for (struct folder *child = f->first; child; child = child->sibling) example_siblings(child);
}

void unlike_one_level(struct folder *f) {
    for (struct folder *child = f->first; child; child = child->sibling) example_siblings(child);
}
