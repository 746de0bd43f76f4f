/*---
summary = "Finds the highest set bit of {word}, by counting the shifts that empty it."
family = "bits"
requires = ["word >= 0"]
specialises = ["digit-loop"]
alone = true
---*/
int plan(unsigned word) {
    int length = 0;
    for (; word != 0; word >>= 1) length++;
    return length;
}

/* Finds the highest set bit of {word}, which is its logarithm in base 2, rounded down. */
int variant_logarithm(unsigned word) {
    int place = 0;
    while (word >>= 1) place++;
    return place;
}

/* Finds how many bits it takes for a power of two to reach {word}. */
int variant_rising_power(unsigned word) {
    int length = 0;
    while ((1u << length) < word) length++;
    return length;
}

/* Finds the highest set bit of {word}, by trying ever longer shifts. */
int variant_longer_shifts(unsigned word) {
    int length = 0;
    while (word >> length != 0) length++;
    return length;
}

int example_halving(unsigned long n) {
    int bits = 0;
    while (n > 0) {
        bits += 1;
        n = n / 2;
    }
    return bits;
}

int unlike_decimal_digits(unsigned word) {
    int length = 0;
    for (; word != 0; word /= 10) length++;
    return length;
}

/* Never sets the count of shifts to 0, so it starts from whatever was in memory. */
int bug_not_initialised(unsigned word) {
    int length;
    for (; word != 0; word >>= 1) length++;
    return length;
}

/* Shifts by 0, so the word never empties. */
int bug_shifts_nothing(unsigned word) {
    int length = 0;
    for (; word != 0; word >>= 0) length++;
    return length;
}
