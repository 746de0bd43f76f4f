/*---
summary = "Encodes data in base 64, six bits to each character of {alphabet}."
family = "coding"
specialises = ["map", "combine", "generate", "hex-encode"]
characters = true
uses = ["digit-loop"]
---*/
int any_more(void);
unsigned any_bits(void);
unsigned any_other_bits(void);
void any_use(char, char);

void plan(const char *alphabet) {
    while (any_more()) any_use(alphabet[any_bits() >> 12 & 63], alphabet[any_other_bits() & 63]);
}

void variant_from_bytes(const char *alphabet) {
    while (any_more()) any_use(alphabet[any_bits() >> 2], alphabet[any_other_bits() & 63]);
}

void variant_from_masked_bytes(const char *alphabet) {
    while (any_more()) any_use(alphabet[any_bits() >> 2 & 63], alphabet[any_other_bits() & 63]);
}

/* Spells out {number} in base 64, six bits to each character of {alphabet}. */
void variant_one_number(char *text, const char *alphabet, unsigned number) {
    for (int i = 0; any_more(); i++, number >>= 6) text[i] = alphabet[number & 63];
}

void example_groups(char *out, const unsigned char *in, int n, const char *digits) {
    for (; n >= 3; n -= 3, in += 3) {
        *out++ = digits[in[0] / 4];
        *out++ = digits[(in[0] & 3) << 4 | in[1] >> 4];
        *out++ = digits[(in[1] & 15) << 2 | in[2] >> 6];
        *out++ = digits[in[2] % 64];
    }
}

void unlike_hexadecimal(char *out, const unsigned char *in, int n, const char *digits) {
    for (; n > 0; n--, in++) {
        *out++ = digits[*in >> 4];
        *out++ = digits[*in & 15];
    }
}

/* Steps back from the start of the text, so it writes before the buffer. */
void bug_runs_backwards(char *text, const char *alphabet, unsigned number) {
    for (int i = 0; any_more(); i--, number >>= 6) text[i] = alphabet[number & 63];
}

/* Adds each group to what is left, so it reads on past the end of the data. */
void bug_counts_up(char *out, const unsigned char *in, int n, const char *digits) {
    for (; n >= 3; n += 3, in += 3) {
        *out++ = digits[in[0] / 4];
        *out++ = digits[(in[0] & 3) << 4 | in[1] >> 4];
        *out++ = digits[(in[1] & 15) << 2 | in[2] >> 6];
        *out++ = digits[in[2] % 64];
    }
}
