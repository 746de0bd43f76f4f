/*---
summary = "Shifts {word} left until a set bit reaches the top, as in normalising a mantissa."
family = "bits"
alone = true
specialises = ["repeated-multiplication", "double-until-enough"]
constants = ["top"]
---*/
int plan(unsigned word, unsigned top, int width) {
    int shifts = 0;
    for (; shifts < width && (word & top) == 0; shifts++) word <<= 1;
    return shifts;
}

int variant_by_shift(unsigned word, unsigned top, int width) {
    int shifts = 0;
    for (; shifts < width && word / top == 0; shifts++) word <<= 1;
    return shifts;
}

/* Shifts the leading ones out of {word}, for as long as the bit {top} is set. */
int variant_leading_ones(unsigned word, unsigned top, int width) {
    int shifts = 0;
    for (; shifts < width && (word & top) != 0; shifts++) word <<= 1;
    return shifts;
}

unsigned long example_exponent(unsigned long fraction, int *exponent) {
    int e = 0;
    while (!(fraction >> 52)) {
        fraction += fraction;
        e--;
    }
    *exponent = e;
    return fraction;
}

unsigned unlike_growth(unsigned size, unsigned needed) {
    while (size < needed) size <<= 1;
    return size;
}

/* Never sets the count of shifts to 0, so the exponent is off by an unknown amount. */
int bug_not_initialised(unsigned word, unsigned top, int width) {
    int shifts;
    for (; shifts < width && (word & top) == 0; shifts++) word <<= 1;
    return shifts;
}
