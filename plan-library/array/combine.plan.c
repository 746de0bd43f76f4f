/*---
summary = "Combines {left} and {right}, element by element, into {target}."
family = "array"
different = ["left", "right"]
mainly = true
specialises = ["map"]
---*/
int any_function(int, int);

void plan(int *target, const int *left, const int *right, int count) {
    for (int i = 0; i < count; i++) target[i] = any_function(left[i], right[i]);
}

void example_pointers(float *out, const float *a, const float *b, int n) {
    while (n--) *out++ = *a++ / (1 + *b++);
}

void unlike_one_source(int *target, const int *left, int count) {
    for (int i = 0; i < count; i++) target[i] = left[i] * left[i];
}

long strtol(const char *, char **, int);

void unlike_parsed(long *target, char **words, int count) {
    char *end;
    for (int i = 0; i < count; i++) target[i] = strtol(words[i], &end, 10);
}

/* Combines one pair too many, past the end of the arrays. */
void bug_past_the_end(int *target, const int *left, const int *right, int count) {
    for (int i = 0; i <= count; i++) target[i] = any_function(left[i], right[i]);
}

/* Starts from 1, so the first result is never set. */
void bug_first_left_out(int *target, const int *left, const int *right, int count) {
    for (int i = 1; i < count; i++) target[i] = any_function(left[i], right[i]);
}
