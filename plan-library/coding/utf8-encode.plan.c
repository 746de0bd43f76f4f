/*---
summary = "Encodes {point} in UTF-8, six bits to each continuation byte."
family = "coding"
specialises = ["generate"]
uses = ["digit-loop"]
---*/
int any_more(void);

void plan(unsigned char *bytes, unsigned point) {
    for (int i = 0; any_more(); i++, point >>= 6) bytes[i] = 0x80 | (point & 0x3f);
}

/* Encodes {point} in UTF-8; this is the case of three bytes. */
void variant_three_bytes(unsigned char *bytes, unsigned point) {
    bytes[0] = 0xe0 | point >> 12;
    bytes[1] = 0x80 | (point >> 6 & 0x3f);
    bytes[2] = 0x80 | (point & 0x3f);
}

char *example_backwards(char *end, unsigned long c, int trailing) {
    while (trailing-- > 0) {
        *--end = (char)(c % 64 | 128);
        c /= 64;
    }
    return end;
}

void unlike_seven_bits(unsigned char *bytes, unsigned number) {
    for (; number > 127; number >>= 7) *bytes++ = 0x80 | (number & 0x7f);
}

/* Stores two bytes in one place, so the sequence ends in a byte that is never set. */
void bug_same_place_twice(unsigned char *bytes, unsigned point) {
    bytes[0] = 0xe0 | point >> 12;
    bytes[1] = 0x80 | (point >> 6 & 0x3f);
    bytes[1] = 0x80 | (point & 0x3f);
}

/* Steps back from the start of the buffer, so it writes before it. */
void bug_runs_backwards(unsigned char *bytes, unsigned point) {
    for (int i = 0; any_more(); i--, point >>= 6) bytes[i] = 0x80 | (point & 0x3f);
}

/* Counts the continuation bytes away from 0, so it writes on before the buffer. */
char *bug_counts_up(char *end, unsigned long c, int trailing) {
    while (trailing++ > 0) {
        *--end = (char)(c % 64 | 128);
        c /= 64;
    }
    return end;
}
