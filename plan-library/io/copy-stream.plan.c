/*---
summary = "Copies what {any_call_read_only} reads to the output, with {any_call_write_only}."
family = "io"
calls = { any_call_read_only = ["=read", "fread", "xread", "recv", "getc", "getchar"], any_call_write_only = ["write", "send", "putc", "putchar", "printf"] }
specialises = ["read-until-end", "print-each", "write-each"]
mainly = true
---*/
int any_more(void);
int putchar(int);
int getchar(void);
long read(int, void *, unsigned long);
long write(int, const void *, unsigned long);
int any_call_read_only(void);
void any_call_write_only(int);

void plan(void) {
    while (any_more()) any_call_write_only(any_call_read_only());
}

void example_blocks(int from, int to) {
    char block[512];
    long n;
    while ((n = read(from, block, sizeof block)) > 0) write(to, block, n);
}

void unlike_dots(void) {
    while (getchar() != -1) putchar('.');
}
