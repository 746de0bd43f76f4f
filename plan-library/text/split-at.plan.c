/*---
summary = "Steps through {text} from one {separator} to the next."
family = "text"
---*/
int any_more(void);
char *strchr(const char *, int);
char *strchrnul(const char *, int);
char *strstr(const char *, const char *);
void *memchr(const void *, int, unsigned long);
unsigned long strcspn(const char *, const char *);
void handle_text(const char *);
char *any_step(const char *);
unsigned long any_left(void);
char *strpbrk(const char *, const char *);

void plan(const char *text, char separator) {
    while (any_more()) text = any_step(strchr(text, separator));
}

void variant_after_the_last(const char *text, char separator) {
    while (any_more()) text = strchr(text + 1, separator);
}

void variant_or_the_end(const char *text, char separator) {
    while (any_more()) text = any_step(strchrnul(text, separator));
}

void variant_in_memory(const char *text, char separator) {
    while (any_more()) text = any_step(memchr(text, separator, any_left()));
}

/* Steps through {text} from one occurrence of {pattern} to the next. */
void variant_substring(const char *text, const char *pattern) {
    while (any_more()) text = any_step(strstr(text, pattern));
}

char *any_step_over(const char *, unsigned long);

/* Steps through {text} piece by piece, up to the next of {separators}. */
void variant_any_of(const char *text, const char *separators) {
    while (any_more()) text = any_step_over(text, strcspn(text, separators));
}

/* Steps through {text} from one of {separators} to the next. */
void variant_first_of(const char *text, const char *separators) {
    while (any_more()) text = any_step(strpbrk(text, separators));
}

void example_path(char *name) {
    for (;;) {
        char *slash = strchr(name, '/');
        if (slash) *slash = 0;
        handle_text(name);
        if (!slash) return;
        name = slash + 1;
    }
}

void unlike_each_string(char **names, int count) {
    for (int i = 0; i < count; i++) handle_text(strchr(names[i], '/'));
}

/* Goes on from the separator and not from after it, so it never reaches the next piece. */
void bug_stays_at_the_separator(char *name) {
    for (;;) {
        char *slash = strchr(name, '/');
        if (slash) *slash = 0;
        handle_text(name);
        if (!slash) return;
        name = slash + 0;
    }
}
