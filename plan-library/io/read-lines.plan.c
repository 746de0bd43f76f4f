/*---
summary = "Reads input line by line with {any_call_getline_only}."
family = "io"
calls = { any_call_getline_only = ["fgets", "getline", "readline", "getdelim", "wholeline"] }
specialises = ["read-until-end"]
---*/
#include <stdio.h>
int any_more(void);
void handle_text(const char *);
void any_call_getline_only(void);

void plan(void) {
    while (any_more()) any_call_getline_only();
}

void example_file(FILE *file) {
    char line[80];
    while (fgets(line, sizeof line, file)) handle_text(line);
}

void unlike_first_line_of_each(FILE **files, int count) {
    char line[80];
    for (int i = 0; i < count; i++) handle_text(fgets(line, sizeof line, files[i]));
}
