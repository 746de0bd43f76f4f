/*---
summary = "Works out in {odd} whether an odd number of the bits of {word} are set."
family = "bits"
requires = ["word >= 0", "word <= 255"]
specialises = ["digit-loop"]
---*/
int plan(unsigned word) {
    int odd = 0;
    for (; word != 0; word >>= 1) odd ^= word & 1;
    return odd;
}

int variant_clearing_the_lowest(unsigned word) {
    int odd = 0;
    for (; word != 0; word &= word - 1) odd = !odd;
    return odd;
}

int example_halving(unsigned long n) {
    int p = 0;
    while (n > 0) {
        p = n % 2 ^ p;
        n /= 2;
    }
    return p;
}

int unlike_any_bit(unsigned word) {
    int seen = 0;
    for (; word != 0; word >>= 1) seen |= word & 1;
    return seen;
}

/* Never clears the result, so it starts from whatever was in memory. */
int bug_not_initialised(unsigned word) {
    int odd;
    for (; word != 0; word >>= 1) odd ^= word & 1;
    return odd;
}
