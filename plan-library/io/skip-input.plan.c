/*---
summary = "Discards input up to the end of the line."
family = "io"
specialises = ["read-until-end", "linear-search", "retry"]
alone = true
---*/
int any_more(void);
int putchar(int);
int getchar(void);
int any_read(void);

void plan(void) {
    while (any_more())
        if (any_read() == '\n') break;
}

void example_flush(void) {
    int c;
    do c = getchar();
    while (c != -1 && c != '\n');
}

void unlike_echo(void) {
    int c;
    while ((c = getchar()) != '\n') putchar(c);
}
