/*---
summary = "Splits a string into tokens at any of {delimiters}, and takes them in turn."
family = "text"
---*/
int any_more(void);
char *strtok(char *, const char *);
char *strtok_r(char *, const char *, char **);
char *strsep(char **, const char *);
void handle_text(const char *);

void plan(char *text, const char *delimiters) {
    for (char *token = strtok(text, delimiters); token && any_more(); token = strtok(0, delimiters)) {}
}

void variant_reentrant(const char *delimiters, char **rest) {
    while (any_more()) strtok_r(0, delimiters, rest);
}

/* Splits {text} into fields at any of {delimiters}, and takes them in turn. */
void variant_fields(char **text, const char *delimiters) {
    while (any_more()) strsep(text, delimiters);
}

int example_count(char *line) {
    int words = 0;
    char *word = strtok(line, " \n");
    while (word != 0) {
        words++;
        word = strtok(0, " \n");
    }
    return words;
}

void unlike_first_token_of_each(char **lines, int count) {
    for (int i = 0; i < count; i++) handle_text(strtok(lines[i], " "));
}

/* Never sets the count of tokens to 0, so it starts from whatever was in memory. */
int bug_not_initialised(char *line) {
    int words;
    char *word = strtok(line, " \n");
    while (word != 0) {
        words++;
        word = strtok(0, " \n");
    }
    return words;
}
