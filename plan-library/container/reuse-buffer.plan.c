/*---
summary = "Cuts {buffer} back and fills it anew each time round."
family = "container"
specialises = ["add-each", "build-up"]
trivial = true
calls = { any_call_clear = ["=reset", "clear", "setlen", "truncate"], any_call_add = ["add", "addf", "addch", "addstr", "append"] }
---*/
struct text;
void any_call_clear(struct text *);
void any_call_add(struct text *);
int any_more(void);
int any_condition(void);
void text_clear(struct text *);
void text_append(struct text *, const char *);
void remove_file(struct text *);

void plan(struct text *buffer) {
    while (any_more()) {
        if (any_condition()) any_call_clear(buffer);
        if (any_condition()) any_call_add(buffer);
    }
}

void example_paths(struct text *path, const char **names) {
    for (; *names; names++) {
        text_clear(path);
        text_append(path, *names);
        remove_file(path);
    }
}

void unlike_cleared_once(struct text *line, const char **names) {
    text_clear(line);
    while (*names) text_append(line, *names++);
}
