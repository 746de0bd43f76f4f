/*---
summary = "Moves past white space in {text}."
family = "text"
shapes = { text = "sequence[count]" }
specialises = ["skip-while"]
alone = true
libc = "strspn"
characters = true
calls = { any_space = ["=space", "isspace", "iswspace", "whitespace", "isblank"] }
avoids = ["alnum", "alpha", "digit"]
---*/
int isspace(int);
int getchar(void);
int any_test(void);
int any_space(char);
char *strchr(const char *, int);

int plan(const char *text, int count) {
    int i = 0;
    while (i < count && isspace(text[i])) i++;
    return i;
}

int variant_listed(const char *text, int count) {
    int i = 0;
    for (; i < count; i++)
        if (text[i] != ' ' && any_test()) break;
    return i;
}

/* Moves past white space in {line}. */
int variant_own_test(const char *line, int count) {
    int i = 0;
    while (i < count && any_space(line[i])) i++;
    return i;
}

const char *example_pointer(const char *p) {
    while (*p == '\t' || *p == ' ') ++p;
    return p;
}

int example_input(void) {
    int c;
    do c = getchar();
    while (isspace(c));
    return c;
}

int example_before_another_loop(const char *p) {
    int words = 0;
    while (*p == ' ') p++;
    for (; (p = strchr(p, ' ')); p++) words++;
    return words;
}

const char *unlike_word(const char *p) {
    while (*p && !isspace(*p)) p++;
    return p;
}

/* Looks at the character past the end when the text is all spaces. */
int bug_past_the_end(const char *text, int count) {
    int i = 0;
    while (i <= count && isspace(text[i])) i++;
    return i;
}

/* Never sets the place to 0, so it starts from an unknown one. */
int bug_not_initialised(const char *text, int count) {
    int i;
    while (i < count && isspace(text[i])) i++;
    return i;
}
