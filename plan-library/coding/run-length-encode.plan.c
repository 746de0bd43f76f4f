/*---
summary = "Counts in {run} how long each run of equal elements of {items} is, as run-length coding does."
family = "coding"
specialises = ["count-if", "longest-run"]
---*/
int printf(const char *, ...);
int any_more(void);

int plan(const char *items, int count) {
    int run = 1;
    for (int i = 1; i < count; i++) {
        if (items[i] == items[i - 1]) run++;
        else run = 1;
    }
    return run;
}

/* Goes through {items} a run of equal elements at a time, as run-length coding does. */
void variant_run_by_run(const char *items) {
    for (int i = 0; any_more(); i++)
        while (any_more() && items[i] == items[i + 1]) i++;
}

void example_print(const char *s) {
    int n = 1;
    for (; *s; s++) {
        if (s[1] != s[0]) {
            printf("%d%c", n, *s);
            n = 1;
            continue;
        }
        n++;
    }
}

int unlike_rising_run(const char *items, int count) {
    int run = 1;
    for (int i = 1; i < count; i++) run = items[i] > items[i - 1] ? run + 1 : 1;
    return run;
}

/* Compares the first element with the one before it, which is outside the array. */
int bug_before_the_start(const char *items, int count) {
    int run = 1;
    for (int i = 0; i < count; i++) {
        if (items[i] == items[i - 1]) run++;
        else run = 1;
    }
    return run;
}
