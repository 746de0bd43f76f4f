/*---
summary = "Steps the random number generator {seed} each time round: multiplies it by {multiplier} and adds {increment}."
family = "number"
constants = ["multiplier > 1000", "increment != 0"]
specialises = ["for-each"]
---*/
int any_more(void);

unsigned plan(unsigned seed, unsigned multiplier, unsigned increment) {
    while (any_more()) seed = seed * multiplier + increment;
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
