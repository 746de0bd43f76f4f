/*---
summary = "Reads values from the input into {items}."
family = "io"
specialises = ["generate", "linear-search", "map", "read-until-end", "try-each"]
---*/
int printf(const char *, ...);
int scanf(const char *, ...);
int getchar(void);
int any_read(void);
void any_read_into(int *);

void plan(int *items, int count) {
    for (int i = 0; i < count; i++) any_read_into(&items[i]);
}

void variant_stored(int *items, int count) {
    for (int i = 0; i < count; i++) items[i] = any_read();
}

void example_prompted(double *p, int n) {
    while (n-- > 0) {
        printf("Next: ");
        scanf("%lf", p++);
    }
}

int example_line(char *line) {
    int c, n = 0;
    while ((c = getchar()) != '\n') line[n++] = c;
    return n;
}

int unlike_total(int count) {
    int total = 0, value;
    while (count-- && scanf("%d", &value) == 1) total += value;
    return total;
}

/* Starts from 1, so the first element is never read, and is used unset. */
void bug_first_left_out(int *items, int count) {
    for (int i = 1; i < count; i++) any_read_into(&items[i]);
}

/* Never sets the index to 0, so the input is stored at an unknown place. */
int bug_not_initialised(char *line) {
    int c, n;
    while ((c = getchar()) != '\n') line[n++] = c;
    return n;
}
