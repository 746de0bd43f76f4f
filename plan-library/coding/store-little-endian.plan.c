/*---
summary = "Writes {number} to {bytes} as eight bytes, little-endian."
family = "coding"
specialises = ["map", "generate", "scale"]
---*/
// The wider forms come first, as each holds the narrower ones.
void plan(unsigned char *bytes, unsigned long long number) {
    bytes[0] = number;
    bytes[1] = number >> 8;
    bytes[2] = number >> 16;
    bytes[3] = number >> 24;
    bytes[4] = number >> 32;
    bytes[5] = number >> 40;
    bytes[6] = number >> 48;
    bytes[7] = number >> 56;
}

void variant_masked(unsigned char *bytes, unsigned long long number) {
    bytes[0] = number & 0xff;
    bytes[1] = number >> 8 & 0xff;
    bytes[2] = number >> 16 & 0xff;
    bytes[3] = number >> 24 & 0xff;
    bytes[4] = number >> 32 & 0xff;
    bytes[5] = number >> 40 & 0xff;
    bytes[6] = number >> 48 & 0xff;
    bytes[7] = number >> 56 & 0xff;
}

/* Writes {number} to {bytes} as four bytes, little-endian. */
void variant_four_bytes(unsigned char *bytes, unsigned number) {
    bytes[0] = number;
    bytes[1] = number >> 8;
    bytes[2] = number >> 16;
    bytes[3] = number >> 24;
}

/* Writes {number} to {bytes} as four bytes, little-endian. */
void variant_four_masked_bytes(unsigned char *bytes, unsigned number) {
    bytes[0] = number & 0xff;
    bytes[1] = number >> 8 & 0xff;
    bytes[2] = number >> 16 & 0xff;
    bytes[3] = number >> 24 & 0xff;
}

/* Writes {number} to {bytes} as three bytes, little-endian. */
void variant_three_bytes(unsigned char *bytes, unsigned number) {
    bytes[0] = number;
    bytes[1] = number >> 8;
    bytes[2] = number >> 16;
}

/* Writes {number} to {bytes} as three bytes, little-endian. */
void variant_three_masked_bytes(unsigned char *bytes, unsigned number) {
    bytes[0] = number & 0xff;
    bytes[1] = number >> 8 & 0xff;
    bytes[2] = number >> 16 & 0xff;
}

/* Writes {number} to {bytes} as two bytes, little-endian. */
void variant_two_bytes(unsigned char *bytes, unsigned number) {
    bytes[0] = number;
    bytes[1] = number >> 8;
}

/* Writes {number} to {bytes} as two bytes, little-endian. */
void variant_two_masked_bytes(unsigned char *bytes, unsigned number) {
    bytes[0] = number & 0xff;
    bytes[1] = number >> 8 & 0xff;
}

void example_cursor(unsigned char *p, unsigned long v) {
    *p++ = (unsigned char)v;
    *p++ = (unsigned char)(v / 0x100);
    *p++ = (unsigned char)(v / 0x10000);
    *p = (unsigned char)(v / 0x1000000);
}

void unlike_big_endian(unsigned char *bytes, unsigned number) {
    bytes[0] = number >> 24;
    bytes[1] = number >> 16;
    bytes[2] = number >> 8;
    bytes[3] = number;
}

/* Stores both bytes in one place, so the low byte is lost and the other place is never set. */
void bug_same_place_twice(unsigned char *bytes, unsigned number) {
    bytes[0] = number;
    bytes[0] = number >> 8;
}
