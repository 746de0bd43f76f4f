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
