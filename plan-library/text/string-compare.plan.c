/*---
summary = "Compares {left} with {right}, up to their first difference."
family = "text"
shapes = { left = "string", right = "string" }
specialises = ["linear-search"]
alone = true
libc = "strcmp"
---*/
int any_more(void);
int tolower(int);
int toupper(int);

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
