/*---
summary = "Counts in {words} the runs of characters, such as words, in {text}."
family = "text"
shapes = { text = "sequence[count]" }
specialises = ["count-if"]
characters = true
---*/
int isspace(int);
int getchar(void);
int any_separator(char);
int any_test(void);

int plan(const char *text, int count) {
    int words = 0, inside = 0;
    for (int i = 0; i < count; i++) {
        if (any_separator(text[i])) inside = 0;
        else if (!inside) {
            inside = 1;
            words++;
        }
    }
    return words;
}

/* Counts in {words} the words of {line}, by the places where a space is followed by something else. */
int variant_by_neighbours(const char *line, int count) {
    int words = 0;
    for (int i = 0; i < count; i++)
        if (line[i] == ' ' && line[i + 1] != ' ' && any_test()) words++;
    return words;
}

int example_input(void) {
    int c, n = 0, in_word = 0;
    while ((c = getchar()) != -1) {
        if (isspace(c)) {
            in_word = 0;
            continue;
        }
        if (in_word == 0) {
            n += 1;
            in_word = 1;
        }
    }
    return n;
}

int unlike_spaces(const char *text) {
    int spaces = 0;
    for (; *text; text++)
        if (*text == ' ') spaces++;
    return spaces;
}

/* Never sets the count to 0, so it starts from whatever was in memory. */
int bug_not_initialised(const char *text, int count) {
    int words, inside = 0;
    for (int i = 0; i < count; i++) {
        if (any_separator(text[i])) inside = 0;
        else if (!inside) {
            inside = 1;
            words++;
        }
    }
    return words;
}
