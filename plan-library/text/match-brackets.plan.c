/*---
summary = "Tracks in {depth} how deeply {opening} and {closing} are nested in {text}."
family = "text"
shapes = { text = "sequence[count]" }
specialises = ["count-if"]
---*/
int any_test(void);
int any_other_test(void);

int plan(const char *text, int count, char opening, char closing) {
    int depth = 0;
    for (int i = 0; i < count; i++) {
        if (text[i] == opening) depth++;
        else if (text[i] == closing) depth--;
    }
    return depth;
}

const char *example_closing(const char *p) {
    for (int open = 1; open; p++) {
        switch (*p) {
        case '(': ++open; break;
        case ')': --open; break;
        }
    }
    return p;
}

int unlike_both_counted(const char *text) {
    int brackets = 0;
    for (; *text; text++)
        if (*text == '(' || *text == ')') brackets++;
    return brackets;
}

/* Never sets the depth to 0, so balanced text can seem unbalanced. */
int bug_not_initialised(const char *text, int count, char opening, char closing) {
    int depth;
    for (int i = 0; i < count; i++) {
        if (text[i] == opening) depth++;
        else if (text[i] == closing) depth--;
    }
    return depth;
}
