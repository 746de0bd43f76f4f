/*---
summary = "Recurses into each branch in turn, passing on {child}."
family = "tree"
specialises = ["for-each", "try-each"]
---*/
int any_condition(void);
int any_more(void);
struct folder { struct folder *first, *sibling; int open; };
struct folder *any_child(void);

void plan(struct folder *parent) {
    (void)parent;
    while (any_more()) {
        struct folder *child = any_child();
        if (any_condition()) plan(child);
    }
}

void example_siblings(struct folder *f) {
    f->open = 0;
    for (struct folder *child = f->first; child; child = child->sibling) example_siblings(child);
}

void unlike_one_level(struct folder *f) {
    for (struct folder *child = f->first; child; child = child->sibling) example_siblings(child);
}
