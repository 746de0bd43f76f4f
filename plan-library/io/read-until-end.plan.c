/*---
summary = "Reads input with {any_call_read_only}, until that gives the end or another reason to stop."
family = "io"
calls = { any_call_read_only = ["=read", "fread", "pread", "xread", "recv", "=receive", "getc", "getchar", "getwc", "scanf"] }
specialises = ["retry"]
---*/
#include <stdio.h>
int any_more(void);
void handle(int);
int any_call_read_only(void);
int any_ended(int);

void plan(void) {
    while (any_more())
        if (any_ended(any_call_read_only())) break;
}

/* Reads from {stream} until its end. */
void variant_asking_the_stream(FILE *stream) {
    while (any_more() && !feof(stream)) any_call_read_only();
}

void example_records(FILE *file) {
    int record[4];
    while (fread(record, sizeof record, 1, file) == 1) handle(record[0]);
}

void unlike_fixed_count(int count) {
    while (count--) handle(getchar());
}
