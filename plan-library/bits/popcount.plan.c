/*---
summary = "Counts the bits that are set in {word}."
family = "bits"
distinctive = true
requires = ["word >= 0", "word <= 255"]
specialises = ["count-if", "sum", "digit-loop"]
---*/
int plan(unsigned word) {
    int count = 0;
    while (word != 0) {
        count += word & 1;
        word >>= 1;
    }
    return count;
}

int variant_clearing_the_lowest(unsigned word) {
    int count = 0;
    while (word != 0) {
        word &= word - 1;
        count++;
    }
    return count;
}

int variant_in_parallel(unsigned word) {
    word = word - ((word >> 1) & 0x55555555);
    word = (word & 0x33333333) + ((word >> 2) & 0x33333333);
    return (((word + (word >> 4)) & 0x0f0f0f0f) * 0x01010101) >> 24;
}

int example_moving_mask(unsigned long x) {
    int ones = 0;
    for (unsigned long mask = 1; mask; mask <<= 1)
        if (x & mask) ones++;
    return ones;
}

int example_recursive(unsigned n) { return n ? n % 2 + example_recursive(n / 2) : 0; }

/* Counts every bit up to the highest that is set. */
int unlike_bit_length(unsigned word) {
    int count = 0;
    while (word != 0) {
        count++;
        word >>= 1;
    }
    return count;
}

/* Says only whether the count is odd. */
int unlike_parity(unsigned word) {
    int odd = 0;
    for (; word != 0; word >>= 1) odd ^= word & 1;
    return odd;
}

/* Never sets the count to 0, so it starts from whatever was in memory. */
int bug_not_initialised(unsigned word) {
    int ones;
    for (; word; word >>= 1) ones += word & 1;
    return ones;
}
