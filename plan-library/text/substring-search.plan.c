/*---
summary = "Looks for {pattern} in {text}, comparing them at each place in turn."
family = "text"
specialises = ["linear-search", "any-or-all"]
uses = ["string-compare", "compare-arrays"]
libc = "strstr"
---*/
unsigned long strlen(const char *);
int strncmp(const char *, const char *, unsigned long);
int memcmp(const void *, const void *, unsigned long);

int plan(const char *text, int length, const char *pattern, int size) {
    for (int at = 0; at + size <= length; at++) {
        int i = 0;
        while (i < size && text[at + i] == pattern[i]) i++;
        if (i == size) return at;
    }
    return -1;
}

int variant_compared_as_strings(const char *text, int length, const char *pattern, int size) {
    for (int at = 0; at + size <= length; at++)
        if (strncmp(text + at, pattern, size) == 0) return at;
    return -1;
}

int variant_compared_as_memory(const char *text, int length, const char *pattern, int size) {
    for (int at = 0; at + size <= length; at++)
        if (memcmp(text + at, pattern, size) == 0) return at;
    return -1;
}

const char *example_pointers(const char *s, const char *word) {
    for (unsigned long n = strlen(word); *s; s++)
        if (!strncmp(s, word, n)) return s;
    return 0;
}

int unlike_table(const char **names, int count, const char *prefix) {
    for (int i = 0; i < count; i++)
        if (strncmp(names[i], prefix, 3) == 0) return i;
    return -1;
}

/* Compares every character of the pattern with the same one of the text. */
int bug_same_start(const char *text, int length, const char *pattern, int size) {
    for (int at = 0; at + size <= length; at++) {
        int i = 0;
        while (i < size && text[at + at] == pattern[i]) i++;
        if (i == size) return at;
    }
    return -1;
}

/* Never goes back to the start of the pattern for a new place. */
int bug_not_initialised(const char *text, int length, const char *pattern, int size) {
    for (int at = 0; at + size <= length; at++) {
        int i;
        while (i < size && text[at + i] == pattern[i]) i++;
        if (i == size) return at;
    }
    return -1;
}
