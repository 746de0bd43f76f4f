/*---
summary = "Scrambles the bits of a word by shifting, exclusive or and multiplying, as the last step of a hash does."
family = "hash"
constants = ["factor > 65536"]
---*/
unsigned long plan(unsigned long word, unsigned long down, unsigned long factor, unsigned long down_again) {
    unsigned long mixed = (word ^ word / down) * factor;
    return mixed ^ mixed / down_again;
}

/* Scrambles the bits of {word} by three shifts and exclusive ors, as a xorshift generator does. */
unsigned long variant_xorshift(unsigned long word, unsigned long up, unsigned long down, unsigned long up_again) {
    unsigned long first = word ^ word * up, second = first ^ first / down;
    return second ^ second * up_again;
}

unsigned example_in_steps(unsigned h) {
    h ^= h >> 16;
    h *= 0x45d9f3b;
    h ^= h >> 15;
    return h;
}

unsigned unlike_gray_code(unsigned n) { return n ^ n >> 1; }
