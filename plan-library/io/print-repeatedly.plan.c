/*---
summary = "Prints the same thing over and over, as for padding or a rule."
family = "io"
alone = true
calls = { any_print_only = ["print", "printf", "putchar", "putc", "fputc", "puts", "fputs"] }
needs = ["times"]
---*/
int printf(const char *, ...);
int putchar(int);
void any_print_only(void);

void plan(int times) {
    for (int i = 0; i < times; i++) any_print_only();
}

void example_rule(int width) {
    while (width-- > 0) putchar('=');
}

void unlike_numbers(int times) {
    for (int i = 0; i < times; i++) printf("%d", i);
}

/* Counts away from its bound, so it prints without end. */
void bug_runs_backwards(int times) {
    for (int i = 0; i < times; i--) any_print_only();
}
