/*---
summary = "Hashes {text} into {hash}, multiplying by {factor} and adding each character."
family = "hash"
shapes = { text = "sequence[count]" }
constants = ["factor > 2", "factor != 8", "factor != 10", "factor != 16", "factor != 128", "factor != 256"]
---*/
unsigned any_mix(unsigned, unsigned), any_value(char);
void any_use(unsigned);

unsigned plan(const char *text, int count, unsigned factor) {
    unsigned hash = 0;
    for (int i = 0; i < count; i++) hash = hash * factor + text[i];
    return hash;
}

/* Hashes {text} into {hash}, keeping it below {modulus}. */
unsigned variant_modular(const char *text, int count, unsigned factor, unsigned modulus) {
    unsigned hash = 0;
    for (int i = 0; i < count; i++) hash = (hash * factor + text[i]) % modulus;
    return hash;
}

/* Hashes {text} into {hash}, multiplying and then mixing in each character, as FNV-1 does. */
unsigned variant_multiply_then_mix(const char *text, int count, unsigned factor) {
    unsigned hash = 0;
    for (int i = 0; i < count; i++) hash = hash * factor ^ text[i];
    return hash;
}

/* Hashes {text} into {hash}, mixing in each character and then multiplying, as FNV-1a does. */
unsigned variant_mix_then_multiply(const char *text, int count, unsigned factor) {
    unsigned hash = 0;
    for (int i = 0; i < count; i++) hash = (hash ^ text[i]) * factor;
    return hash;
}

int tolower(int);

/* Hashes {text} into {hash}, ignoring case. */
unsigned variant_in_lower_case(const char *text, int count, unsigned factor) {
    unsigned hash = 0;
    for (int i = 0; i < count; i++) hash = hash * factor + tolower(text[i]);
    return hash;
}

/* Hashes {text} into {hash}, mixing each element in with shifts and exclusive or. */
unsigned variant_shifts_and_exclusive_or(const char *text, int count, unsigned hash) {
    for (int i = 0; i < count; i++) hash ^= any_mix(hash, text[i]);
    return hash;
}

/* Hashes {text} into {hash}, adding each element and then stirring the bits, as the one-at-a-time hash does. */
unsigned variant_add_then_stir(const char *text, int count, unsigned hash, unsigned factor, unsigned down) {
    for (int i = 0; i < count; i++) {
        unsigned added = (hash + text[i]) * factor;
        hash = added ^ added / down;
    }
    return hash;
}

/* Hashes {text} into {hash}, folding the top four bits back in, as the ELF hash does. */
unsigned variant_folding_the_top(const char *text, int count, unsigned hash) {
    for (int i = 0; i < count; i++) {
        any_use((hash * 16 + text[i]) & 0xf0000000);
        hash = any_mix(hash, text[i]);
    }
    return hash;
}

/* Hashes {text} into {hash} as a polynomial: each character is weighted by the next power of {factor}. */
unsigned variant_rising_powers(const char *text, int count, unsigned factor, unsigned modulus) {
    unsigned hash = 0, power = 1;
    for (int i = 0; i < count; i++) {
        hash = (hash + any_value(text[i]) * power) % modulus;
        power = power * factor % modulus;
    }
    return hash;
}

unsigned long example_shifts(const char *s) {
    unsigned long h = 5381;
    int c;
    while ((c = *s++)) h = (h << 5) + h + c;
    return h;
}

unsigned unlike_total(const char *text) {
    unsigned total = 0;
    while (*text) total += *text++;
    return total;
}

unsigned unlike_checksum(const unsigned char *bytes, int count) {
    unsigned check = 0;
    for (int i = 0; i < count; i++) check ^= bytes[i];
    return check;
}

/* Never gives the hash a start, so equal keys can get different hashes. */
unsigned bug_not_initialised(const char *text, int count, unsigned factor) {
    unsigned hash;
    for (int i = 0; i < count; i++) hash = hash * factor + text[i];
    return hash;
}

/* Takes in a character from past the end, so equal keys can get different hashes. */
unsigned bug_past_the_end(const char *text, int count, unsigned factor) {
    unsigned hash = 0;
    for (int i = 0; i <= count; i++) hash = hash * factor + text[i];
    return hash;
}
