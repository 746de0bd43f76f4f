/*---
summary = "Looks through {items} for {wanted}."
family = "search"
shapes = { items = "sequence[count]", names = "sequence[count]" }
specialises = ["any-or-all", "try-each", "retry", "print-some"]
constants = ["wanted != 0"]
alone = true
avoids = [
    "add", "addf", "alloc", "append", "=cat", "create", "ensure", "fgets", "grow", "=init", "insert", "=join", "push",
    "=put", "=read", "recv", "send", "=set", "=start", "strlcat", "write",
]
---*/
int any_test(int);
int strcmp(const char *, const char *), memcmp(const void *, const void *, unsigned long);
const void *any_entry(int);
void any_print(void);

int plan(const int *items, int count, int wanted) {
    for (int i = 0; i < count; i++)
        if (items[i] == wanted) return 1;
    return 0;
}

/* Looks through {items} for the first that passes a test. */
int variant_first(const int *items, int count) {
    for (int i = 0; i < count; i++)
        if (any_test(items[i])) return i;
    return -1;
}

/* Looks through all of {items} for {wanted}, noting in {found} whether it is there. */
int variant_to_the_end(const int *items, int count, int wanted) {
    int found = 0;
    for (int i = 0; i < count; i++)
        if (items[i] == wanted) found = 1;
    return found;
}

/* Looks through {items} for the last that equals {wanted}, leaving the place in {place}. */
int variant_last(const int *items, int count, int wanted) {
    int place = -1;
    for (int i = 0; i < count; i++)
        if (items[i] == wanted) place = i;
    return place;
}

/* Looks through {names} for the string {wanted}. */
int variant_strings(const char **names, int count, const char *wanted) {
    for (int i = 0; i < count; i++)
        if (strcmp(names[i], wanted) == 0) return 1;
    return 0;
}

/* Looks through {names} for the string {wanted}. */
int variant_strings_wanted_first(const char **names, int count, const char *wanted) {
    for (int i = 0; i < count; i++)
        if (strcmp(wanted, names[i]) == 0) return 1;
    return 0;
}

/* Looks for the entry that has the same bytes as {wanted}. */
int variant_blocks(int count, const void *wanted, unsigned long size) {
    for (int i = 0; i < count; i++)
        if (memcmp(any_entry(i), wanted, size) == 0) return 1;
    return 0;
}

/* Looks through all of {items} for {wanted}, printing each match. */
void variant_printing_matches(const int *items, int count, int wanted) {
    for (int i = 0; i < count; i++)
        if (items[i] == wanted) any_print();
}

/* Looks for the entry that has the same bytes as {wanted}. */
int variant_blocks_wanted_first(int count, const void *wanted, unsigned long size) {
    for (int i = 0; i < count; i++)
        if (memcmp(wanted, any_entry(i), size) == 0) return 1;
    return 0;
}

int example_flag(const int *a, int n, int x) {
    int i = 0, found = 0;
    while (i < n && !found) {
        if (a[i] == x) found = 1;
        else i++;
    }
    return found ? i : -1;
}

const char *example_sentinel(const char *s, char c) {
    while (*s && *s != c) s++;
    return s;
}

struct option { const char *name; int code; };

int example_table(const struct option *table, const char *name) {
    for (const struct option *o = table; o->name; o++)
        if (!strcmp(o->name, name)) return o->code;
    return -1;
}

int unlike_clears_until(int *items, int count, int wanted) {
    for (int i = 0; i < count; i++) {
        if (items[i] == wanted) return i;
        items[i] = 0;
    }
    return -1;
}

int deliver_and_write(int);
int unlike_does_work(const int *items, int count) {
    for (int i = 0; i < count; i++)
        if (deliver_and_write(items[i]) < 0) return i;
    return -1;
}

void abort(void), complain(int);
void unlike_assertion(const int *items, int count) {
    for (int i = 0; i < count; i++)
        if (items[i] < 0) complain(i), abort();
}

/* Reads one element past the end when the value is not there. */
int bug_past_the_end(const int *items, int count, int wanted) {
    for (int i = 0; i <= count; i++)
        if (items[i] == wanted) return 1;
    return 0;
}
