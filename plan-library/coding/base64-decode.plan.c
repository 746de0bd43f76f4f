/*---
summary = "Decodes base 64, gathering in {bits} the six bits that each character stands for."
family = "coding"
characters = true
specialises = ["string-hash", "horner"]
---*/
int any_more(void);
unsigned any_character(void);

unsigned plan(const unsigned char *values) {
    unsigned bits = 0;
    while (any_more()) bits = bits << 6 | values[any_character()];
    return bits;
}

unsigned example_group(const char *s, const signed char *table) {
    unsigned group = 0;
    for (int left = 4; left; left--) group = group * 64 + table[(unsigned char)*s++];
    return group;
}

unsigned unlike_hexadecimal(const char *s, const signed char *table) {
    unsigned number = 0;
    while (*s) number = number * 16 + table[(unsigned char)*s++];
    return number;
}

/* Never clears the bits that it gathers, so stray ones can reach the output. */
unsigned bug_not_initialised(const unsigned char *values) {
    unsigned bits;
    while (any_more()) bits = bits << 6 | values[any_character()];
    return bits;
}
