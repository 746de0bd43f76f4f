/*---
summary = "Hashes {text} into {hash}, multiplying by {factor} and adding each character."
family = "hash"
shapes = { text = "sequence[count]" }
constants = ["factor > 2", "factor != 8", "factor != 10", "factor != 16", "factor != 128", "factor != 256"]
---*/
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
