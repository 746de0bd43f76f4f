/*---
summary = "Copies a block of memory for each row."
family = "array"
specialises = ["for-each"]
---*/
void *memcpy(void *, const void *, unsigned long);
void *memmove(void *, const void *, unsigned long);
void *any_target(int);
void *any_source(int);

void plan(int count, unsigned long size) {
    for (int i = 0; i < count; i++) memcpy(any_target(i), any_source(i), size);
}

void variant_overlapping(int count, unsigned long size) {
    for (int i = 0; i < count; i++) memmove(any_target(i), any_source(i), size);
}

void example_image(char *to, const char *from, int height, int width, int pitch) {
    for (; height > 0; height--, to += width, from += pitch) memcpy(to, from, width);
}

void unlike_repeated(char *to, const char *from, int count, int size) {
    for (int i = 0; i < count; i++) memcpy(to + i * size, from, size);
}

/* Counts down from the first row, so it copies to and from memory before the rows. */
void bug_runs_backwards(int count, unsigned long size) {
    for (int i = 0; i < count; i--) memcpy(any_target(i), any_source(i), size);
}
