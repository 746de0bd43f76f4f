/*---
summary = "Writes out {items}, with a separator between each two."
family = "text"
shapes = { items = "sequence[count]" }
calls = { any_call_add = ["add", "append", "print", "printf", "fputs"], any_call_add_only = ["add", "addch", "addstr", "append", "cat", "strcat", "print", "printf", "putc", "putchar", "fputc", "fputs", "write"], any_call_add_item = ["add", "addstr", "addf", "append", "cat", "strcat", "print", "printf", "putc", "putchar", "fputc", "fputs", "write"] }
specialises = ["print-each", "write-each", "add-each", "build-up"]
---*/
int printf(const char *, ...);
int putchar(int);
void any_call_add_only(void);
void any_call_add_item(const char *);
void any_call_add(const char *);
int any_test(void);
int any_more(void);

void plan(const char **items, int count, int edge) {
    for (int i = 0; i < count; i++) {
        if (i != edge) any_call_add_only();
        any_call_add_item(items[i]);
    }
}

void variant_flag(const char **items, int count) {
    int is_first = 1;
    for (int i = 0; i < count; i++) {
        if (!is_first) any_call_add_only();
        any_call_add_item(items[i]);
        is_first = 0;
    }
}

void variant_after_the_first(const char **items, int count, int edge) {
    for (int i = 0; i < count; i++) {
        if (i > edge) any_call_add_only();
        any_call_add_item(items[i]);
    }
}

void variant_before_the_last(const char **items, int count, int edge) {
    for (int i = 0; i < count; i++) {
        if (i < edge) any_call_add_only();
        any_call_add_item(items[i]);
    }
}

/* Writes out items, with {separator} between each two. */
void variant_changing_separator(const char *later) {
    const char *separator = "";
    while (any_more())
        if (any_test()) {
            any_call_add(separator);
            separator = later;
        }
}

void example_numbers(const int *a, int n) {
    for (int k = 0; k < n; k++) {
        printf("%d", a[k]);
        if (k + 1 < n) printf(", ");
    }
}

void unlike_lines(const char **items, int count) {
    for (int i = 0; i < count; i++) {
        printf("%s", items[i]);
        putchar('\n');
    }
}

void unlike_marks(const char **items, int count) {
    for (int i = 0; i < count; i++) {
        if (items[i][0] == '-') putchar('!');
        printf("%s", items[i]);
    }
}

/* Never sets the flag, so a separator may come before the first item. */
void bug_flag_not_initialised(const char **items, int count) {
    int is_first;
    for (int i = 0; i < count; i++) {
        if (!is_first) any_call_add_only();
        any_call_add_item(items[i]);
        is_first = 0;
    }
}

/* Writes out an item from past the end. */
void bug_past_the_end(const char **items, int count, int edge) {
    for (int i = 0; i <= count; i++) {
        if (i != edge) any_call_add_only();
        any_call_add_item(items[i]);
    }
}
