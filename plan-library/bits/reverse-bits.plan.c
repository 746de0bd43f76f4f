/*---
summary = "Reverses the order of the bits of {word}, into {reversed}."
family = "bits"
requires = ["word >= 0", "word <= 255", "width >= 1", "width <= 8"]
specialises = ["digit-loop", "gather-bits", "collect-flags"]
---*/
unsigned plan(unsigned word, int width) {
    unsigned reversed = 0;
    for (int i = 0; i < width; i++) {
        reversed = reversed << 1 | (word & 1);
        word >>= 1;
    }
    return reversed;
}

unsigned variant_mirrored_places(unsigned word, int width) {
    unsigned reversed = 0;
    for (int i = 0; i < width; i++)
        if (word & 1u << i) reversed |= 1u << (width - 1 - i);
    return reversed;
}

unsigned example_arithmetic(unsigned n) {
    unsigned r = 0;
    int left = 32;
    while (left--) {
        r *= 2;
        r += n % 2;
        n /= 2;
    }
    return r;
}

unsigned unlike_copy(unsigned word, int width) {
    unsigned copy = 0;
    for (int i = 0; i < width; i++)
        if (word & 1u << i) copy |= 1u << i;
    return copy;
}

/* Never clears the result, so stray bits stay above the reversed ones. */
unsigned bug_not_initialised(unsigned word, int width) {
    unsigned reversed;
    for (int i = 0; i < width; i++) {
        reversed = reversed << 1 | (word & 1);
        word >>= 1;
    }
    return reversed;
}

/* Shifts the word away from the bit that it takes, so all but the first are 0. */
unsigned bug_word_shifted_up(unsigned word, int width) {
    unsigned reversed = 0;
    for (int i = 0; i < width; i++) {
        reversed = reversed << 1 | (word & 1);
        word <<= 1;
    }
    return reversed;
}
