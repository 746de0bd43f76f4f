/*---
summary = "Splits {number} into bytes, the least significant first, and stores them in {bytes}."
family = "coding"
specialises = ["generate"]
uses = ["digit-loop"]
---*/
unsigned char *any_place(void);

void plan(unsigned char *bytes, unsigned number, int count) {
    for (int i = 0; i < count; i++, number >>= 8) bytes[i] = number & 0xff;
}

void variant_truncated(unsigned char *bytes, unsigned number, int count) {
    for (int i = 0; i < count; i++, number >>= 8) bytes[i] = number;
}

/* Splits {number} into bytes, and stores them. */
void variant_shifted(unsigned number, int count) {
    for (int i = 0; i < count; i++) *any_place() = number >> 8 * i & 0xff;
}

/* Splits {number} into bytes, and stores them. */
void variant_shifted_and_truncated(unsigned number, int count) {
    for (int i = 0; i < count; i++) *any_place() = number >> 8 * i;
}

void example_from_the_end(unsigned char *end, unsigned long n) {
    do *--end = n % 256;
    while (n /= 256);
}

void example_falling_shift(unsigned char *out, unsigned long n) {
    for (int shift = 56; shift >= 0; shift -= 8) *out++ = (unsigned char)(n >> shift);
}

void unlike_decimal(unsigned char *digits, unsigned number, int count) {
    for (int i = 0; i < count; i++, number /= 10) digits[i] = number % 10;
}

/* Stores one byte more than there is room for. */
void bug_past_the_end(unsigned char *bytes, unsigned number, int count) {
    for (int i = 0; i <= count; i++, number >>= 8) bytes[i] = number & 0xff;
}

/* Steps back from the start of the buffer, so it writes before it. */
void bug_runs_backwards(unsigned char *bytes, unsigned number, int count) {
    for (int i = 0; i < count; i--, number >>= 8) bytes[i] = number;
}
