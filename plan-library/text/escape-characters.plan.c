/*---
summary = "Copies {text}, putting a backslash before the characters that need one."
family = "text"
shapes = { text = "sequence[count]" }
specialises = ["copy-array", "map", "filter", "build-up", "add-each"]
characters = true
---*/
int putchar(int);
int any_special(char);
int any_test(void);
char *any_place(void);
void any_call(int);
void any_call_again(int);

void plan(const char *text, int count) {
    for (int i = 0; i < count; i++) {
        if (any_special(text[i])) any_call('\\');
        if (any_test()) any_call_again(text[i]);
    }
}

void variant_into_a_buffer(const char *text, int count) {
    for (int i = 0; i < count; i++) {
        if (any_special(text[i])) *any_place() = '\\';
        if (any_test()) *any_place() = text[i];
    }
}

/* Copies {text}, doubling each {mark} to escape it. */
void variant_doubled(const char *text, int count, char mark) {
    for (int i = 0; i < count; i++) {
        if (text[i] == mark) *any_place() = mark;
        *any_place() = text[i];
    }
}

void example_pointers(char *out, const char *s) {
    while (*s) {
        if (*s == '"' || *s == '\\') *out++ = '\\';
        *out++ = *s++;
    }
}

void unlike_echo(const char *text) {
    for (; *text; text++) putchar(*text);
}

/* Copies a character from past the end. */
void bug_past_the_end(const char *text, int count) {
    for (int i = 0; i <= count; i++) {
        if (any_special(text[i])) any_call('\\');
        if (any_test()) any_call_again(text[i]);
    }
}
