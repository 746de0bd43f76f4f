/*---
summary = "Runs rounds that mix words by rotating them and taking exclusive ors, as a hash or a cipher does."
family = "hash"
constants = ["up >= 2", "down >= 2", "up * down % 4294967296 == 0"]
specialises = ["recurrence", "map", "generate"]
uses = ["rotate-bits"]
---*/
int any_more(void);
unsigned any_word(void);
unsigned any_part(void);
unsigned any_other_parts(void);
void any_use(unsigned, unsigned);

void plan(unsigned up, unsigned down) {
    while (any_more()) {
        unsigned word = any_word();
        any_use(word * up + word / down, any_part() ^ any_other_parts());
    }
}

unsigned example_two_words(unsigned a, unsigned b, const unsigned *keys) {
    for (int round = 0; round < 12; round++) {
        a ^= b;
        b = (b << 7 | b >> 25) + keys[round];
    }
    return a;
}

unsigned unlike_shifts(unsigned a, unsigned b) {
    for (int round = 0; round < 12; round++) a = ((a << 3) + (a >> 2)) ^ b++;
    return a;
}

/* Mixes a word with itself, which wipes it. */
unsigned bug_with_itself(unsigned a, unsigned b, const unsigned *keys) {
    for (int round = 0; round < 12; round++) {
        a ^= a;
        b = (b << 7 | b >> 25) + keys[round];
    }
    return a;
}
