/*---
summary = "Steps through {text} line by line."
family = "text"
specialises = ["split-at"]
---*/
int any_more(void);
char *strchr(const char *, int);
char *strchrnul(const char *, int);
void *memchr(const void *, int, unsigned long);
void handle_text(const char *);
char *any_step(const char *);
unsigned long any_left(void);

void plan(const char *text) {
    while (any_more()) text = any_step(strchr(text, '\n'));
}

void variant_or_the_end(const char *text) {
    while (any_more()) text = any_step(strchrnul(text, '\n'));
}

void variant_in_memory(const char *text) {
    while (any_more()) text = any_step(memchr(text, '\n', any_left()));
}

int example_count(const char *s) {
    int lines = 0;
    for (const char *end; (end = strchr(s, 10)); s = end + 1) lines++;
    return lines;
}

void unlike_fields(const char *s) {
    for (const char *end; (end = strchr(s, ',')); s = end + 1) handle_text(s);
}

/* Goes on from the newline and not from after it, so it finds the same one for ever. */
int bug_stays_at_the_newline(const char *s) {
    int lines = 0;
    for (const char *end; (end = strchr(s, 10)); s = end + 0) lines++;
    return lines;
}

/* Never sets the count of lines to 0, so it starts from whatever was in memory. */
int bug_not_initialised(const char *s) {
    int lines;
    for (const char *end; (end = strchr(s, 10)); s = end + 1) lines++;
    return lines;
}
