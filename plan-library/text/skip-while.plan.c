/*---
summary = "Moves past a run of {repeated} in {text}."
family = "text"
specialises = ["linear-search"]
alone = true
libc = "strspn"
characters = true
calls = { any_is_class = ["=is", "isdigit", "isxdigit", "isalpha", "isalnum", "isupper", "islower"] }
---*/
int isspace(int);
int isdigit(int);
int isalnum(int);
int any_test(void);
int any_is_class(char);

int plan(const char *text, int count, char repeated) {
    int i = 0;
    while (i < count && text[i] == repeated) i++;
    return i;
}

/* Moves past a run of digits in {text}. */
int variant_digits(const char *text, int count) {
    int i = 0;
    while (i < count && isdigit(text[i])) i++;
    return i;
}

/* Moves past a run of letters and digits, such as a name, in {text}. */
int variant_name(const char *text, int count) {
    int i = 0;
    for (; i < count; i++)
        if (!isalnum(text[i]) && any_test()) break;
    return i;
}

/* Moves on to the next white space in {text}. */
int variant_word(const char *text, int count) {
    int i = 0;
    while (i < count && !isspace(text[i])) i++;
    return i;
}

/* Moves past the characters of {text} that {any_is_class} accepts. */
int variant_own_test(const char *text, int count) {
    int i = 0;
    while (i < count && any_is_class(text[i])) i++;
    return i;
}

const char *example_slashes(const char *path) {
    for (;; path++)
        if (*path != '/') return path;
}

const char *unlike_search(const char *path) {
    while (*path && *path != '/') path++;
    return path;
}

/* Never sets the place to 0, so it starts from an unknown one. */
int bug_not_initialised(const char *text, int count) {
    int i;
    while (i < count && isdigit(text[i])) i++;
    return i;
}
