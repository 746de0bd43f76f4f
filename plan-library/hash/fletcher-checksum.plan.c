/*---
summary = "Works out a Fletcher or Adler checksum of {bytes}: their total in {low}, and the total of those totals in {high}."
family = "hash"
shapes = { bytes = "sequence[count]" }
requires = ["modulus >= 2", "within(bytes, 0, 255)"]
specialises = ["sum", "sum-of-terms"]
---*/
unsigned plan(const unsigned char *bytes, int count, unsigned modulus) {
    unsigned low = 0, high = 0;
    for (int i = 0; i < count; i++) {
        low = (low + bytes[i]) % modulus;
        high = (high + low) % modulus;
    }
    return high << 16 | low;
}

unsigned variant_reduced_later(const unsigned char *bytes, int count) {
    unsigned low = 0, high = 0;
    for (int i = 0; i < count; i++) {
        low += bytes[i];
        high += low;
    }
    return high << 16 | low;
}

unsigned example_string(const char *s) {
    unsigned a = 1, b = 0;
    while (*s) {
        a += *s++;
        a %= 65521;
        b += a;
        b %= 65521;
    }
    return b * 65536 + a;
}

unsigned unlike_two_totals(const unsigned char *bytes, int count) {
    unsigned low = 0, high = 0;
    for (int i = 0; i < count; i++) {
        low += bytes[i];
        high += i;
    }
    return high << 16 | low;
}

/* Takes in a byte from past the end, so the same message can get different checksums. */
unsigned bug_past_the_end(const unsigned char *bytes, int count, unsigned modulus) {
    unsigned low = 0, high = 0;
    for (int i = 0; i <= count; i++) {
        low = (low + bytes[i]) % modulus;
        high = (high + low) % modulus;
    }
    return high << 16 | low;
}
