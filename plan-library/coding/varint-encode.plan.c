/*---
summary = "Writes {number} as a variable-length integer, seven bits to a byte."
family = "coding"
specialises = ["generate"]
uses = ["digit-loop"]
---*/
int any_more(void);
unsigned any_byte(unsigned);
void any_use(unsigned);

void plan(unsigned char *bytes, unsigned number) {
    for (int i = 0; any_more(); i++, number >>= 7) bytes[i] = any_byte(number);
}

/* Counts the bytes that {number} takes as a variable-length integer, seven bits to a byte. */
int variant_size(unsigned number) {
    int size = 1;
    while (number >>= 7) size++;
    return size;
}

unsigned char *example_marked(unsigned char *p, unsigned long v) {
    do {
        unsigned char b = v % 128;
        v /= 128;
        if (v) b |= 0x80;
        *p++ = b;
    } while (v);
    return p;
}

void unlike_whole_bytes(unsigned char *bytes, unsigned number) {
    for (; number; number >>= 8) *bytes++ = number;
}

/* Keeps the low seven bits where it should drop them, so it writes bytes without end. */
unsigned char *bug_never_ends(unsigned char *p, unsigned long v) {
    do {
        unsigned char b = v % 128;
        v %= 128;
        if (v) b |= 0x80;
        *p++ = b;
    } while (v);
    return p;
}

/* Steps back from the start of the buffer, so it writes before it. */
void bug_runs_backwards(unsigned char *bytes, unsigned number) {
    for (int i = 0; any_more(); i--, number >>= 7) bytes[i] = any_byte(number);
}
