/*---
summary = "Reads a 32-bit big-endian number from {bytes}."
family = "coding"
---*/
unsigned plan(const unsigned char *bytes) {
    return (unsigned)bytes[0] << 24 | bytes[1] << 16 | bytes[2] << 8 | bytes[3];
}

/* Reads a 16-bit big-endian number from {bytes}. */
unsigned variant_two_bytes(const unsigned char *bytes) { return bytes[0] << 8 | bytes[1]; }

/* Reads a 24-bit big-endian number from {bytes}. */
unsigned variant_three_bytes(const unsigned char *bytes) { return bytes[0] << 16 | bytes[1] << 8 | bytes[2]; }

/* Reads a 64-bit big-endian number from {bytes}. */
unsigned long variant_eight_bytes(const unsigned char *bytes) {
    unsigned long low = (unsigned long)bytes[4] << 24 | bytes[5] << 16 | bytes[6] << 8 | bytes[7];
    return (unsigned long)bytes[0] << 56 | (unsigned long)bytes[1] << 48 | (unsigned long)bytes[2] << 40 |
           (unsigned long)bytes[3] << 32 | low;
}

int example_arithmetic(const unsigned char *packet) { return packet[5] + 256 * packet[4]; }

unsigned unlike_little_endian(const unsigned char *bytes) { return bytes[1] << 8 | bytes[0]; }

/* Takes the first byte for both halves of the number. */
unsigned bug_same_byte_twice(const unsigned char *bytes) { return bytes[0] << 8 | bytes[0]; }
