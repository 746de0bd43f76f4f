/*---
summary = "Tallies in {counts} how often each of {items} occurs."
family = "array"
shapes = { items = "sequence[count]" }
specialises = ["scatter"]
---*/
int any_bin(int);
int any_test(void);
struct bin { int tally; };

void plan(int *counts, const int *items, int count) {
    for (int i = 0; i < count; i++)
        if (any_test()) counts[any_bin(items[i])]++;
}

/* Tallies in {tally} of each of {bins} how many of {items} fall there. */
void variant_in_records(struct bin *bins, const int *items, int count) {
    for (int i = 0; i < count; i++)
        if (any_test()) bins[any_bin(items[i])].tally++;
}

/* Tallies in {counts} how often each digit of {number} occurs. */
void variant_digits(int *counts, unsigned number, unsigned base) {
    for (; number != 0; number /= base) counts[number % base]++;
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

/* Starts from 1, so the first element is never tallied. */
void bug_first_left_out(int *counts, const int *items, int count) {
    for (int i = 1; i < count; i++)
        if (any_test()) counts[any_bin(items[i])]++;
}
