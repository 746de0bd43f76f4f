/*---
summary = "Formats one piece after another into a buffer with {any_call_sprintf}, keeping its place in {used}."
family = "text"
calls = { any_call_sprintf = ["sprintf", "snprintf"] }
specialises = ["sum", "sum-of-terms", "print-each", "sum-of-results"]
mainly = true
---*/
int any_more(void);
int sprintf(char *, const char *, ...);
int any_call_sprintf(int);
int any_test(void);

int plan(void) {
    int used = 0;
    while (any_more())
        if (any_test()) used += any_call_sprintf(used);
    return used;
}

void example_cursor(char *p, const int *a, int n) {
    for (int i = 0; i < n; i++) p += sprintf(p, "%d ", a[i]);
}

int unlike_widths(const int *a, int n) {
    char scratch[16];
    int width = 0;
    for (int i = 0; i < n; i++) width += sprintf(scratch, "%d", a[i]);
    return width;
}

/* Starts from 1, so the first element is never written. */
void bug_first_left_out(char *p, const int *a, int n) {
    for (int i = 1; i < n; i++) p += sprintf(p, "%d ", a[i]);
}

/* Indexes by the length, so it formats the same value each time, from past the end. */
void bug_same_element(char *p, const int *a, int n) {
    for (int i = 0; i < n; i++) p += sprintf(p, "%d ", a[n]);
}
