/*---
summary = "Prints a series of values, each worked out from the loop's counter."
family = "io"
alone = true
needs = ["count"]
---*/
int printf(const char *, ...);
int putchar(int);
void any_print_only(int);

void plan(int count) {
    for (int i = 0; i < count; i++) any_print_only(i);
}

void example_table(void) {
    int n = 1;
    do printf("%d squared is %d\n", n, n * n);
    while (++n <= 12);
}

void unlike_rule(int width) {
    for (int i = 0; i < width; i++) putchar('-');
}

/* Counts away from its bound, so it prints without end. */
void bug_runs_backwards(int count) {
    for (int i = 0; i < count; i--) any_print_only(i);
}
