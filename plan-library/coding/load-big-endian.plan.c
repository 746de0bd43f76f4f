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

int example_arithmetic(const unsigned char *packet) { return packet[5] + 256 * packet[4]; }

unsigned unlike_little_endian(const unsigned char *bytes) { return bytes[1] << 8 | bytes[0]; }
