/*---
summary = "Finds the end of the string {text}."
family = "text"
shapes = { text = "string" }
specialises = ["linear-search", "find-terminator"]
alone = true
libc = "strlen"
characters = true
---*/
int any_limit_only(int);

int plan(const char *text) {
    int length = 0;
    while (text[length] != 0) length++;
    return length;
}

/* Finds the end of the string {text}, unless a limit comes first. */
int variant_bounded(const char *text) {
    int length = 0;
    while (any_limit_only(length) && text[length] != 0) length++;
    return length;
}

long example_pointer(const char *s) {
    const char *p = s;
    while (*p++) {}
    return p - s - 1;
}

int example_recursive(const char *s) { return *s ? 1 + example_recursive(s + 1) : 0; }

int unlike_word(const char *text) {
    int length = 0;
    while (text[length] != 0 && text[length] != ' ') length++;
    return length;
}

int unlike_pointers(char **arguments) {
    int count = 0;
    while (arguments[count]) count++;
    return count;
}

/* Never sets the length to 0, so it starts from an unknown place. */
int bug_not_initialised(const char *text) {
    int length;
    while (text[length] != 0) length++;
    return length;
}
