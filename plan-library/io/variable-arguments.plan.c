/*---
summary = "Fetches the variable arguments in turn, up to the null that ends them."
family = "io"
---*/
int any_more(void);
void handle(int);
void handle_text(const char *);
#include <stdarg.h>

void plan(va_list arguments) {
    while (any_more() && va_arg(arguments, char *)) {}
}

void example_names(const char *first, ...) {
    va_list rest;
    va_start(rest, first);
    for (;;) {
        const char *name = va_arg(rest, const char *);
        if (name == 0) break;
        handle_text(name);
    }
    va_end(rest);
}

void unlike_counted(int count, va_list rest) {
    while (count--) handle(va_arg(rest, int));
}
