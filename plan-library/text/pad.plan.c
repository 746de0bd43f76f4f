/*---
summary = "Pads the output with spaces, by calling {any_call_add_only} over and over."
family = "text"
calls = { any_call_add_only = ["add", "addch", "addstr", "addchar", "append", "cat", "strcat", "print", "printf", "putc", "putchar", "fputc", "fputs"] }
specialises = ["print-repeatedly", "build-up"]
alone = true
---*/
int any_more(void);
int printf(const char *, ...);
void any_call_add_only(char);

void plan(void) {
    while (any_more()) any_call_add_only(' ');
}

struct line { int length; };
void line_append(struct line *, const char *);

void example_column(struct line *line) {
    while (line->length < 40) line_append(line, " ");
}

void unlike_numbers(int count) {
    for (int i = 0; i < count; i++) printf("%c%d", ' ', i);
}
