/*---
summary = "Logs each of {items}, with {any_call_debug}."
family = "io"
shapes = { items = "sequence[count]" }
specialises = ["for-each"]
calls = { any_call_debug = ["debug", "dbg", "=trace", "syslog", "logit"] }
alone = true
---*/
void any_call_debug(int);
void log_debug(const char *, ...);
void handle(int);

void plan(const int *items, int count) {
    for (int i = 0; i < count; i++) any_call_debug(items[i]);
}

void example_arguments(char **argument) {
    while (*argument) log_debug("argument: %s", *argument++);
}

void unlike_logs_in_passing(const int *items, int count) {
    for (int i = 0; i < count; i++) {
        log_debug("handling %d", items[i]);
        handle(items[i]);
    }
}

/* Logs an item from past the end. */
void bug_past_the_end(const int *items, int count) {
    for (int i = 0; i <= count; i++) any_call_debug(items[i]);
}
