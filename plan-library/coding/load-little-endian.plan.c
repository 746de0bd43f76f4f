/*---
summary = "Reads a 32-bit little-endian number from {bytes}."
family = "coding"
---*/
unsigned plan(const unsigned char *bytes) {
    return bytes[0] | bytes[1] << 8 | bytes[2] << 16 | (unsigned)bytes[3] << 24;
}

/* Reads a 16-bit little-endian number from {bytes}. */
unsigned variant_two_bytes(const unsigned char *bytes) { return bytes[0] | bytes[1] << 8; }

/* Reads a 24-bit little-endian number from {bytes}. */
unsigned variant_three_bytes(const unsigned char *bytes) { return bytes[0] | bytes[1] << 8 | bytes[2] << 16; }

/* Reads a 64-bit little-endian number from {bytes}. */
unsigned long variant_eight_bytes(const unsigned char *bytes) {
    unsigned long low = bytes[0] | bytes[1] << 8 | bytes[2] << 16 | (unsigned long)bytes[3] << 24;
    return low | (unsigned long)bytes[4] << 32 | (unsigned long)bytes[5] << 40 | (unsigned long)bytes[6] << 48 |
           (unsigned long)bytes[7] << 56;
}

int example_arithmetic(const unsigned char *header) { return header[7] * 256 + header[6]; }

unsigned unlike_big_endian(const unsigned char *bytes) { return bytes[0] << 8 | bytes[1]; }
