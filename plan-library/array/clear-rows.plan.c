/*---
summary = "Fills a block of memory for each row with one byte."
family = "array"
specialises = ["for-each"]
mainly = true
---*/
void *memset(void *, int, unsigned long);
void *any_row(int);
unsigned long any_size(int);

void plan(int count, int filler, unsigned long size) {
    for (int i = 0; i < count; i++) memset(any_row(i), filler, size);
}

void variant_of_different_sizes(int count, int filler) {
    for (int i = 0; i < count; i++) memset(any_row(i), filler, any_size(i));
}

void example_image(char *line, int height, int width, int pitch) {
    for (; height > 0; height--, line += pitch) memset(line, 0, width);
}

void unlike_scratch(char *scratch, int count) {
    for (int i = 0; i < count; i++) memset(scratch, i, 64);
}

/* Counts the rows away from 0, so it clears memory without end. */
void bug_counts_up(char *line, int height, int width, int pitch) {
    for (; height > 0; height++, line += pitch) memset(line, 0, width);
}
