/*---
summary = "Copies into {target}, each to the same place, those elements of {source} that pass a test."
family = "array"
different = ["target", "source"]
mainly = true
specialises = ["for-each", "map"]
---*/
int any_test(int);

void plan(int *target, const int *source, int count) {
    for (int i = 0; i < count; i++)
        if (any_test(i)) target[i] = source[i];
}

void example_overlay(char *screen, const char *sprite, int n) {
    for (; n > 0; n--, screen++, sprite++) {
        if (*sprite == ' ') continue;
        *screen = *sprite;
    }
}

int unlike_closing_up(int *target, const int *source, int count) {
    int kept = 0;
    for (int i = 0; i < count; i++)
        if (source[i] > 0) target[kept++] = source[i];
    return kept;
}

/* Tests, and may copy, one element past the end. */
void bug_past_the_end(int *target, const int *source, int count) {
    for (int i = 0; i <= count; i++)
        if (any_test(i)) target[i] = source[i];
}

/* Counts away from 0, so it runs on past the end of both arrays. */
void bug_counts_up(char *screen, const char *sprite, int n) {
    for (; n > 0; n++, screen++, sprite++) {
        if (*sprite == ' ') continue;
        *screen = *sprite;
    }
}
