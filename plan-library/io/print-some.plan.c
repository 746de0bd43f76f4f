/*---
summary = "Prints those of {items} that pass a test."
family = "io"
shapes = { items = "sequence[count]" }
alone = true
specialises = ["print-series"]
---*/
int isdigit(int);
int printf(const char *, ...);
int putchar(int);
void handle(int);
int any_test(int);
void any_print(int);
void any_print_only(int);

void plan(const int *items, int count) {
    for (int i = 0; i < count; i++)
        if (any_test(items[i])) any_print(items[i]);
}

/* Prints, with {any_print_only}, those numbers of a range that pass a test. */
void variant_range(int count) {
    for (int number = 0; number < count; number++)
        if (any_test(number)) any_print_only(number);
}

void example_digits(const char *s) {
    for (; *s; s++) {
        if (!isdigit(*s)) continue;
        putchar(*s);
    }
}

void unlike_complaints(int *items, int count) {
    for (int i = 0; i < count; i++) {
        if (items[i] < 0) printf("%d is negative\n", items[i]);
        handle(items[i]);
    }
}

/* Tests, and may print, one element past the end. */
void bug_past_the_end(const int *items, int count) {
    for (int i = 0; i <= count; i++)
        if (any_test(items[i])) any_print(items[i]);
}
