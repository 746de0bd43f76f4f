/*---
summary = "Replaces each {old} in {text} with {fresh}."
family = "text"
shapes = { text = "array[count]" }
specialises = ["map", "map-in-place", "fill-array", "split-at", "replace-if"]
characters = true
constants = ["fresh != 0", "old != 0"]
---*/
void plan(char *text, int count, char old, char fresh) {
    for (int i = 0; i < count; i++)
        if (text[i] == old) text[i] = fresh;
}

/* Copies {text} into {result}, replacing each {old} with {fresh}. */
void variant_copy(char *result, const char *text, int count, char old, char fresh) {
    for (int i = 0; i < count; i++) result[i] = text[i] == old ? fresh : text[i];
}

void example_pointer(char *path) {
    for (; *path; ++path) {
        if (*path != '\\') continue;
        *path = '/';
    }
}

void unlike_other_array(char *text, const char *marks, int count) {
    for (int i = 0; i < count; i++)
        if (marks[i] == 'x') text[i] = '-';
}

/* Writes back the character that it found, so nothing is replaced. */
void bug_changes_nothing(char *text, int count, char old, char fresh) {
    for (int i = 0; i < count; i++)
        if (text[i] == old) text[i] = old;
}

/* Tests, and may overwrite, one character past the end. */
void bug_past_the_end(char *text, int count, char old, char fresh) {
    for (int i = 0; i <= count; i++)
        if (text[i] == old) text[i] = fresh;
}
