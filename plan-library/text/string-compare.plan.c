/*---
summary = "Compares {left} with {right}, up to their first difference."
family = "text"
shapes = { left = "string", right = "string" }
specialises = ["linear-search", "compare-arrays"]
alone = true
libc = "strcmp"
characters = true
---*/
int any_more(void);
int tolower(int);
int toupper(int);
int any_folded_of(int), any_other_folded_of(int);

int plan(const char *left, const char *right) {
    for (int i = 0; any_more(); i++)
        if (left[i] != right[i]) return 0;
    return 1;
}

/* Compares {left} with {right}, ignoring case. */
void variant_in_lower_case(const char *left, const char *right) {
    for (int i = 0; any_more(); i++)
        if (tolower(left[i]) != tolower(right[i]) && any_more()) return;
}

/* Compares {left} with {right}, ignoring case. */
void variant_in_upper_case(const char *left, const char *right) {
    for (int i = 0; any_more(); i++)
        if (toupper(left[i]) != toupper(right[i]) && any_more()) return;
}

/* Compares {left} with {right}, up to their first difference. */
int variant_three_way(const char *left, const char *right) {
    for (int i = 0; any_more(); i++) {
        if (left[i] < right[i]) return -1;
        if (left[i] > right[i]) return 1;
    }
    return 0;
}

/* Compares {left} with {right}, ignoring case. */
int variant_three_way_in_lower_case(const char *left, const char *right) {
    for (int i = 0; any_more(); i++) {
        if (tolower(left[i]) < tolower(right[i])) return -1;
        if (tolower(left[i]) > tolower(right[i])) return 1;
    }
    return 0;
}

/* Compares {left} with {right}, converting each character first. */
int variant_converted(const char *left, const char *right) {
    for (int i = 0; any_more(); i++)
        if (any_folded_of(left[i]) != any_other_folded_of(right[i])) return 0;
    return 1;
}

/* Compares all of {left} with {right}, noting in {verdict} whether they differ anywhere. */
int variant_to_the_end(const char *left, const char *right, int verdict, int different) {
    for (int i = 0; any_more(); i++)
        if (left[i] != right[i]) verdict = different;
    return verdict;
}

int example_bounded(const unsigned char *a, const unsigned char *b, unsigned n) {
    for (; n && *a == *b; n--) a++, b++;
    return n ? *a - *b : 0;
}

int example_recursive(const char *a, const char *b) {
    if (*a != *b) return 0;
    if (*a == 0) return 1;
    return example_recursive(a + 1, b + 1);
}

int unlike_first_agreement(const char *left, const char *right) {
    int i = 0;
    while (left[i] && left[i] != right[i]) i++;
    return i;
}

int unlike_numbers(const long *left, const long *right, int count) {
    for (int i = 0; i < count; i++)
        if (left[i] != right[i]) return 0;
    return 1;
}

/* Compares a string with itself, so any two seem equal. */
int bug_with_itself(const char *left, const char *right) {
    for (int i = 0; any_more(); i++)
        if (left[i] != left[i]) return 0;
    return 1;
}
