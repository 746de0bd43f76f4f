/*---
summary = "Fills {target} with {filler}."
family = "array"
shapes = { target = "array[count]" }
libc = "memset"
---*/
void plan(int *target, int count, int filler) {
    for (int i = 0; i < count; i++) target[i] = filler;
}

void example_pointer(char *p, char *end) {
    while (p != end) *p++ = ' ';
}

void example_countdown(double *a, int n) {
    do a[--n] = 0.5;
    while (n > 0);
}

void unlike_numbered(int *target, int count) {
    for (int i = 0; i < count; i++) target[i] = i;
}

void unlike_one_byte_of_each_pixel(unsigned char *pixels, const unsigned char *grey, int count) {
    for (int i = 0; i < count; i++) {
        pixels[2 * i] = grey[i];
        pixels[2 * i + 1] = 255;
    }
}

struct span { int start, length; };
void unlike_new_record_each_time(struct span *spans, int count) {
    for (int i = 0; i < count; i++) {
        struct span made;
        made.start = i, made.length = 1;
        spans[i] = made;
    }
}

/* Writes one element past the end. */
void bug_past_the_end(int *target, int count, int filler) {
    for (int i = 0; i <= count; i++) target[i] = filler;
}
