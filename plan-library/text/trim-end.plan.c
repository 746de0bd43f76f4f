/*---
summary = "Trims {text}, overwriting with zeros a run of characters that pass a test."
family = "text"
specialises = ["fill-array"]
characters = true
---*/
int isspace(int);
unsigned long strlen(const char *);
int any_test(char);

int plan(char *text, int length) {
    while (length > 0 && any_test(text[length - 1])) text[--length] = 0;
    return length;
}

void example_pointer(char *line) {
    for (char *last = line + strlen(line) - 1; last >= line && isspace(*last); last--) *last = '\0';
}

void unlike_clear(char *text, int length) {
    while (length > 0) text[--length] = 0;
}

/* Moves on past the end where it should move back, so only one character is trimmed. */
void bug_counts_up(char *line) {
    for (char *last = line + strlen(line) - 1; last >= line && isspace(*last); last++) *last = '\0';
}
