/*---
summary = "Converts {text} to lower case."
family = "text"
shapes = { text = "sequence[count]" }
specialises = ["map", "map-in-place", "update-some"]
characters = true
---*/
int isupper(int);
int islower(int);
int tolower(int);
int toupper(int);
int any_test(void);

void plan(char *result, const char *text, int count) {
    for (int i = 0; i < count; i++)
        if (any_test()) result[i] = tolower(text[i]);
}

/* Converts {text} to upper case. */
void variant_upper(char *result, const char *text, int count) {
    for (int i = 0; i < count; i++)
        if (any_test()) result[i] = toupper(text[i]);
}

/* Converts the capitals of {letters} to lower case. */
void variant_lower_by_arithmetic(char *letters, int count) {
    for (int i = 0; i < count; i++)
        if (letters[i] >= 'A' && letters[i] <= 'Z') letters[i] += 'a' - 'A';
}

/* Converts the small letters of {letters} to upper case. */
void variant_upper_by_arithmetic(char *letters, int count) {
    for (int i = 0; i < count; i++)
        if (letters[i] >= 'a' && letters[i] <= 'z') letters[i] -= 'a' - 'A';
}

/* Swaps the case of each letter of {letters}. */
void variant_swapped(char *letters, int count) {
    for (int i = 0; i < count; i++) {
        if (isupper(letters[i])) letters[i] = tolower(letters[i]);
        else if (islower(letters[i])) letters[i] = toupper(letters[i]);
    }
}

void example_in_place(char *s) {
    while (*s) {
        *s = (char)toupper((unsigned char)*s);
        s++;
    }
}

void unlike_shift(char *text, int count) {
    for (int i = 0; i < count; i++)
        if (text[i] >= 'a' && text[i] <= 'z') text[i] += 1;
}

/* Starts from 1, so the first letter keeps its case. */
void bug_first_left_out(char *letters, int count) {
    for (int i = 1; i < count; i++)
        if (letters[i] >= 'A' && letters[i] <= 'Z') letters[i] += 'a' - 'A';
}
