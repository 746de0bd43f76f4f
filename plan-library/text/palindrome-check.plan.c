/*---
summary = "Tests whether {text} reads the same from both ends."
family = "text"
distinctive = true
shapes = { text = "array[length]" }
requires = ["within(text, 97, 122)"]
specialises = ["linear-search", "string-compare", "compare-arrays"]
---*/
unsigned long strlen(const char *);

int plan(const char *text, int length) {
    for (int low = 0, high = length - 1; low < high; low++, high--)
        if (text[low] != text[high]) return 0;
    return 1;
}

int variant_mirrored_index(const char *text, int length) {
    for (int i = 0; i < length / 2; i++)
        if (text[i] != text[length - 1 - i]) return 0;
    return 1;
}

int example_flag(const char *s) {
    int n = strlen(s), same = 1;
    for (int i = 0; i < n; i++) same &= s[i] == s[n - i - 1];
    return same;
}

int example_recursive(const int *a, int first, int last) {
    return first >= last || (a[first] == a[last] && example_recursive(a, first + 1, last - 1));
}

/* Compares the two halves in the same direction. */
int unlike_repeated_half(const char *text, int length) {
    for (int i = 0; i < length / 2; i++)
        if (text[i] != text[length / 2 + i]) return 0;
    return 1;
}

/* Compares the first character with the one past the end. */
int bug_starts_past_the_end(const char *text, int length) {
    for (int low = 0, high = length; low < high; low++, high--)
        if (text[low] != text[high]) return 0;
    return 1;
}
