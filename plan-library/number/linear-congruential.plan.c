/*---
summary = "Draws a pseudo-random number each time round, by a linear congruential step of {seed}."
family = "number"
constants = ["multiplier > 1000", "increment != 0"]
specialises = ["for-each"]
---*/
int any_more(void);

unsigned plan(unsigned multiplier, unsigned increment) {
    unsigned seed = 1;
    while (any_more()) seed = seed * multiplier + increment;
    return seed;
}

unsigned variant_modular(unsigned multiplier, unsigned increment, unsigned modulus) {
    unsigned seed = 1;
    while (any_more()) seed = (seed * multiplier + increment) % modulus;
    return seed;
}

static unsigned advance(unsigned state) { return 12345u + 1103515245u * state; }

void example_noise(short *out, int n, unsigned state) {
    while (n--) {
        state = advance(state);
        *out++ = (short)(state >> 16);
    }
}

unsigned unlike_all_ones(int count) {
    unsigned mask = 0;
    for (int i = 0; i < count; i++) mask = mask * 2 + 1;
    return mask;
}

/* Never seeds the generator, so it starts from whatever was in memory. */
unsigned bug_not_initialised(unsigned multiplier, unsigned increment) {
    unsigned seed;
    while (any_more()) seed = seed * multiplier + increment;
    return seed;
}
