/*---
summary = "Prints each of {items}."
family = "io"
shapes = { items = "sequence[count]" }
specialises = ["print-series", "try-each"]
mainly = true
---*/
int printf(const char *, ...);
int putchar(int);
void any_print(int);

void plan(const int *items, int count) {
    for (int i = 0; i < count; i++) any_print(items[i]);
}

/* Prints each of {items}, in one way or another. */
void variant_either_way(const int *items, int count, int how) {
    for (int i = 0; i < count; i++)
        if (how) any_print(items[i]);
        else any_print(items[i]);
}

struct node { int value; struct node *next; };

void example_list(const struct node *node) {
    while (node) {
        printf("%d -> ", node->value);
        node = node->next;
    }
}

void unlike_rule(int width) {
    for (int i = 0; i < width; i++) putchar('-');
}

/* Prints one element past the end. */
void bug_past_the_end(const int *items, int count) {
    for (int i = 0; i <= count; i++) any_print(items[i]);
}

/* Starts from 1, so the first element is never printed. */
void bug_first_left_out(const int *items, int count) {
    for (int i = 1; i < count; i++) any_print(items[i]);
}
