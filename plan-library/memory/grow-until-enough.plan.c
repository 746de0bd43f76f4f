/*---
summary = "Reallocates a buffer, multiplying its size {size} by {factor}, until it is large enough."
family = "memory"
constants = ["factor > 1"]
specialises = ["double-until-enough", "product-factorial", "repeated-multiplication"]
mainly = true
---*/
int any_more(void);
int any_too_small(int);
void any_allocation(void);
void *realloc(void *, unsigned long);

void plan(int size, int factor) {
    while (any_too_small(size) && any_more()) {
        any_allocation();
        size *= factor;
    }
}

struct buffer { char *bytes; unsigned long used, room; };

void example_fields(struct buffer *b, unsigned long extra) {
    while (b->room - b->used < extra) {
        b->room <<= 1;
        b->bytes = realloc(b->bytes, b->room);
    }
}

char *unlike_reallocated_once(char *bytes, unsigned long room, unsigned long needed) {
    while (room < needed) room *= 2;
    return realloc(bytes, room);
}

/* Divides where it should multiply, so the buffer loses data and never gets large enough. */
void bug_shrinks_too(int size, int factor) {
    while (any_too_small(size) && any_more()) {
        any_allocation();
        size /= factor;
    }
}
