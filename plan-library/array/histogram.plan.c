/*---
summary = "Tallies in {counts} how often each of {items} occurs."
family = "array"
shapes = { items = "sequence[count]" }
specialises = ["scatter"]
---*/
int any_bin(int);
int any_test(void);

void plan(int *counts, const int *items, int count) {
    for (int i = 0; i < count; i++)
        if (any_test()) counts[any_bin(items[i])]++;
}

void example_letters(const char *s, int *seen) {
    for (; *s; s++)
        if (*s >= 'a' && *s <= 'z') seen[*s - 'a'] += 1;
}

void example_digits(const int *a, int n, int place, int *bins) {
    for (int i = 0; i < n; i++) ++bins[a[i] / place % 10];
}

void unlike_all_raised(int *items, int count) {
    for (int i = 0; i < count; i++) items[i]++;
}
