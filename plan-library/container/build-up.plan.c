/*---
summary = "Builds up {container}, adding to it with {any_call_append} each time round."
family = "container"
specialises = ["for-each"]
calls = { any_call_append = ["addf", "addch", "addstr", "addchar", "append", "push", "insert", "enqueue"] }
mainly = true
---*/
struct text;
void any_call_append(struct text *);
int any_more(void);
void text_append(struct text *, const char *);
void text_clear(struct text *);

void plan(struct text *container) {
    while (any_more()) any_call_append(container);
}

void example_indent(struct text *line, int depth) {
    while (depth-- > 0) text_append(line, "  ");
}

void unlike_one_each(struct text **lines, int count) {
    for (int i = 0; i < count; i++) text_append(lines[i], "\n");
}

/* Counts away from 0, so it goes on appending until memory runs out. */
void bug_counts_up(struct text *line, int depth) {
    while (depth++ > 0) text_append(line, "  ");
}
