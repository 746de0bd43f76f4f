/*---
summary = "Copies pieces one after another into a buffer, keeping its place in {end}."
family = "text"
specialises = ["sum", "sum-of-terms", "sum-of-results"]
mainly = true
calls = { any_call_strlcat = ["strlcat", "strncat", "wcscat", "wcsncat"] }
---*/
int any_more(void);
unsigned long strlen(const char *);
void *memcpy(void *, const void *, unsigned long);
char *strcat(char *, const char *);
void handle_text(const char *);
const char *any_piece(void);
unsigned long any_length(void);
char *any_step(char *, unsigned long);
int any_test(void);
void any_call_strlcat(char *);

void plan(char *end) {
    while (any_more()) {
        unsigned long length = any_length();
        memcpy(end, any_piece(), length);
        end = any_step(end, length);
    }
}

/* Copies pieces one after another into {buffer}, keeping its place in {used}. */
void variant_offset(char *buffer) {
    for (unsigned long used = 0; any_more();) {
        unsigned long length = any_length();
        memcpy(buffer + used, any_piece(), length);
        used += length;
    }
}

/* Appends one piece after another to the string {buffer}. */
void variant_string(char *buffer) {
    while (any_more())
        if (any_test()) strcat(buffer, any_piece());
}

/* Appends one piece after another to the string {buffer}, with {any_call_strlcat}. */
void variant_bounded(char *buffer) {
    while (any_more())
        if (any_test()) any_call_strlcat(buffer);
}

void example_words(char *out, char **words, int n) {
    for (int i = 0; i < n; i++) {
        unsigned long size = strlen(words[i]);
        memcpy(out, words[i], size);
        out += size;
    }
}

void unlike_same_place(char *scratch, char **words, int n) {
    for (int i = 0; i < n; i++) {
        memcpy(scratch, words[i], strlen(words[i]) + 1);
        handle_text(scratch);
    }
}

/* Never sets the place in the buffer to 0, so the pieces are copied to an unknown one. */
void bug_not_initialised(char *buffer) {
    for (unsigned long used; any_more();) {
        unsigned long length = any_length();
        memcpy(buffer + used, any_piece(), length);
        used += length;
    }
}
