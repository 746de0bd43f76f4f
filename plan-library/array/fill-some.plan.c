/*---
summary = "Sets to {value} the elements of {target} at the places that pass a test."
family = "array"
mainly = true
specialises = ["for-each"]
---*/
int any_test(int);

void plan(int *target, int count, int value) {
    for (int i = 0; i < count; i++)
        if (any_test(i)) target[i] = value;
}

void example_reveal(char *shown, const char *word, char guess) {
    for (; *word; word++, shown++) {
        if (*word != guess) continue;
        *shown = guess;
    }
}

void unlike_all(int *target, int count, int value) {
    for (int i = 0; i < count; i++) target[i] = value;
}

/* Tests one place too many, and may write past the end. */
void bug_past_the_end(int *target, int count, int value) {
    for (int i = 0; i <= count; i++)
        if (any_test(i)) target[i] = value;
}
