/*---
summary = "Divides {number} by {factor} for as long as it goes evenly."
family = "number"
constants = ["factor >= 2"]
requires = ["number >= 1", "factor >= 2"]
specialises = ["digit-loop"]
---*/
int plan(int number, int factor) {
    while (number % factor == 0) number /= factor;
    return number;
}

int example_trailing_zeros(long n) {
    int zeros = 0;
    for (; !(n % 10); n = n / 10) zeros++;
    return zeros;
}

int unlike_all_digits(int number) {
    int digits = 0;
    for (; number != 0; number /= 10) digits++;
    return digits;
}

/* Never sets the count to 0, so it starts from whatever was in memory. */
int bug_not_initialised(long n) {
    int zeros;
    for (; !(n % 10); n = n / 10) zeros++;
    return zeros;
}
