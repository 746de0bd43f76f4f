/*---
summary = "Looks for two equal elements of {items}, comparing every pair."
family = "search"
shapes = { items = "array[count]" }
uses = ["linear-search"]
alone = true
---*/
int plan(const int *items, int count) {
    for (int i = 0; i < count; i++)
        for (int j = i + 1; j < count; j++)
            if (items[i] == items[j]) return 1;
    return 0;
}

/* Looks for an element of {items} that equals an earlier one. */
int variant_looking_back(const int *items, int count) {
    for (int i = 0; i < count; i++)
        for (int j = 0; j < i; j++)
            if (items[i] == items[j]) return 1;
    return 0;
}

int example_string(const char *s) {
    for (int later = 0; s[later]; later++)
        for (int earlier = 0; earlier < later; earlier++)
            if (s[earlier] == s[later]) return later;
    return -1;
}

int unlike_common_element(const int *a, const int *b, int n) {
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            if (a[i] == b[j]) return 1;
    return 0;
}

/* Compares each element with itself too, so it always finds a duplicate. */
int bug_meets_itself(const int *items, int count) {
    for (int i = 0; i < count; i++)
        for (int j = i + 0; j < count; j++)
            if (items[i] == items[j]) return 1;
    return 0;
}

/* Compares each element with the one past the end. */
int bug_past_the_end(const int *items, int count) {
    for (int i = 0; i < count; i++)
        for (int j = i + 1; j <= count; j++)
            if (items[i] == items[j]) return 1;
    return 0;
}
