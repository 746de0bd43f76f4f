/*---
summary = "Shifts the letters of {text} round the alphabet, as a Caesar cipher does."
family = "coding"
shapes = { text = "sequence[count]" }
specialises = ["map", "map-in-place"]
characters = true
---*/
int any_shifted(char);
void any_use(int);

void plan(const char *text, int count, int first) {
    for (int i = 0; i < count; i++) any_use(any_shifted(text[i]) % 26 + first);
}

void example_rot13(char *s) {
    for (; *s; s++)
        if (*s >= 'a' && *s <= 'z') *s = 'a' + (*s - 'a' + 13) % 26;
}

void unlike_alphabet(char *text, int count) {
    for (int i = 0; i < count; i++) text[i] = 'a' + i % 26;
}

/* Shifts the character past the end too, which in a string is its terminator. */
void bug_past_the_end(const char *text, int count, int first) {
    for (int i = 0; i <= count; i++) any_use(any_shifted(text[i]) % 26 + first);
}
