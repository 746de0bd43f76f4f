/*---
summary = "Copies {text} into {result}, up to the first {delimiter}."
family = "text"
shapes = { text = "sequence[count]" }
constants = ["delimiter != 0"]
uses = ["copy-array"]
libc = "memccpy"
characters = true
---*/
int plan(char *result, const char *text, int count, char delimiter) {
    int i = 0;
    for (; i < count && text[i] != delimiter; i++) result[i] = text[i];
    return i;
}

void example_key(char *key, const char *line) {
    while (*line && *line != '=') *key++ = *line++;
    *key = 0;
}

void unlike_whole_string(char *result, const char *text) {
    while (*text) *result++ = *text++;
}

/* Copies one character past the end when there is no delimiter. */
int bug_past_the_end(char *result, const char *text, int count, char delimiter) {
    int i = 0;
    for (; i <= count && text[i] != delimiter; i++) result[i] = text[i];
    return i;
}
