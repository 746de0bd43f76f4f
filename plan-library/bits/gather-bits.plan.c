/*---
summary = "Builds {word} a bit at a time, shifting each new bit in at the bottom."
family = "bits"
specialises = ["union-of-bits"]
---*/
int any_more(void);
unsigned any_source(void);

unsigned plan(void) {
    unsigned word = 0;
    while (any_more()) word = word << 1 | (any_source() & 1);
    return word;
}

/* Builds {word} a bit at a time, putting each new bit above those before it. */
unsigned variant_lowest_first(int width) {
    unsigned word = 0;
    for (int i = 0; i < width; i++) word |= (any_source() & 1) << i;
    return word;
}

unsigned example_bit_stream(const unsigned char *data, int at, int wanted) {
    unsigned field = 0;
    for (; wanted > 0; wanted--, at++) {
        field <<= 1;
        field += (data[at / 8] >> (7 - at % 8)) & 1;
    }
    return field;
}

unsigned unlike_doubling_hash(const char *text) {
    unsigned hash = 0;
    while (*text) hash = (hash << 1) + *text++;
    return hash;
}

/* Never clears the word, so stray bits stay above those that are shifted in. */
unsigned bug_not_initialised(void) {
    unsigned word;
    while (any_more()) word = word << 1 | (any_source() & 1);
    return word;
}
