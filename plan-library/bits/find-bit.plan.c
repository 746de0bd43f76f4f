/*---
summary = "Shifts {word} right until its lowest set bit is at the bottom."
family = "bits"
requires = ["word >= 1"]
specialises = ["digit-loop", "linear-search", "repeated-multiplication"]
alone = true
---*/
int plan(unsigned word) {
    int zeros = 0;
    for (; (word & 1) == 0; word >>= 1) zeros++;
    return zeros;
}

/* Looks through the bits of {word} for the first that is set. */
int variant_by_place(unsigned word, int width) {
    for (int place = 0; place < width; place++)
        if (word & 1u << place) return place;
    return -1;
}

/* Looks through the bits of {word} for the first that is set. */
int variant_shifted_down(unsigned word, int width) {
    for (int place = 0; place < width; place++)
        if (word >> place & 1) return place;
    return -1;
}

/* Slides {mask} down to the highest set bit of {word}. */
unsigned variant_falling_mask(unsigned word, unsigned mask, int width) {
    for (int i = 0; i < width && (word & mask) == 0; i++) mask >>= 1;
    return mask;
}

int example_from_the_top(unsigned long x) {
    int b = 63;
    while (b >= 0 && !(x & (1UL << b))) b--;
    return b;
}

int unlike_factors_of_three(unsigned word) {
    int zeros = 0;
    for (; word % 3 == 0; word /= 3) zeros++;
    return zeros;
}

/* Never sets the count of zeros to 0, so it starts from whatever was in memory. */
int bug_not_initialised(unsigned word) {
    int zeros;
    for (; (word & 1) == 0; word >>= 1) zeros++;
    return zeros;
}
