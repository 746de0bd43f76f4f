/*---
summary = "Spells out {bytes} in hexadecimal, two digits to a byte."
family = "coding"
shapes = { bytes = "sequence[count]" }
specialises = ["map", "generate", "print-each", "add-each", "build-up", "write-each"]
mainly = true
---*/
char *any_place(void);
char any_digit_of_only(unsigned);
void any_use(char, char);
void any_call(const char *, unsigned);

void plan(const unsigned char *bytes, int count, const char *digits) {
    for (int i = 0; i < count; i++) any_use(digits[bytes[i] >> 4], digits[bytes[i] & 15]);
}

void variant_masked(const unsigned char *bytes, int count, const char *digits) {
    for (int i = 0; i < count; i++) any_use(digits[bytes[i] >> 4 & 15], digits[bytes[i] & 15]);
}

void variant_masked_first(const unsigned char *bytes, int count, const char *digits) {
    for (int i = 0; i < count; i++) any_use(digits[(bytes[i] & 0xf0) >> 4], digits[bytes[i] & 15]);
}

void variant_worked_out(const unsigned char *bytes, int count) {
    for (int i = 0; i < count; i++) {
        *any_place() = any_digit_of_only(bytes[i] >> 4);
        *any_place() = any_digit_of_only(bytes[i] & 15);
    }
}

void variant_formatted(const unsigned char *bytes, int count) {
    for (int i = 0; i < count; i++) any_call("%02x", bytes[i]);
}

void variant_formatted_in_capitals(const unsigned char *bytes, int count) {
    for (int i = 0; i < count; i++) any_call("%02X", bytes[i]);
}

void example_table(char *out, const unsigned char *in, int n) {
    static const char digits[] = "0123456789abcdef";
    while (n--) {
        unsigned b = *in++;
        *out++ = digits[b / 16];
        *out++ = digits[b % 16];
    }
}

void unlike_low_halves(unsigned char *bytes, int count) {
    for (int i = 0; i < count; i++) bytes[i] &= 15;
}

void unlike_swapped_halves(unsigned char *bytes, int count) {
    for (int i = 0; i < count; i++) bytes[i] = bytes[i] >> 4 | (bytes[i] & 15) << 4;
}

/* Spells out one byte from past the end. */
void bug_past_the_end(const unsigned char *bytes, int count, const char *digits) {
    for (int i = 0; i <= count; i++) any_use(digits[bytes[i] >> 4], digits[bytes[i] & 15]);
}
