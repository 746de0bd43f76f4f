/*---
summary = "Parses each of {items}, with {any_call_parse_only}."
family = "container"
shapes = { items = "sequence[count]" }
specialises = ["for-each", "try-each"]
mainly = true
calls = { any_call_parse_only = ["=parse"] }
---*/
void any_call_parse_only(int);
int parse_option(const char *);
void parser_reset(const char *);

void plan(const int *items, int count) {
    for (int i = 0; i < count; i++) any_call_parse_only(items[i]);
}

int example_arguments(const char **argument) {
    while (*argument)
        if (parse_option(*argument++) < 0) return -1;
    return 0;
}

void unlike_other_word(const char **names) {
    while (*names) parser_reset(*names++);
}

/* Parses one item too many: with `argv`, the null that ends it. */
void bug_past_the_end(const int *items, int count) {
    for (int i = 0; i <= count; i++) any_call_parse_only(items[i]);
}
