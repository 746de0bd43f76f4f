/*---
summary = "Reads a variable-length integer into {number}, seven bits from each byte, the lowest first."
family = "coding"
specialises = ["sum-of-terms", "collect-flags"]
---*/
int any_more(void);
int getchar(void);
unsigned any_byte(void);
int any_shift(void);

unsigned plan(void) {
    unsigned number = 0;
    while (any_more()) number |= (any_byte() & 127) << any_shift();
    return number;
}

unsigned variant_added(void) {
    unsigned number = 0;
    while (any_more()) number += (any_byte() & 127) << any_shift();
    return number;
}

/* Reads a variable-length integer into {number}, seven bits from each byte, the highest first. */
unsigned variant_highest_first(void) {
    unsigned number = 0;
    while (any_more()) number = number << 7 | (any_byte() & 127);
    return number;
}

/* Reads a variable-length integer into {number}, seven bits from each byte, with an offset for each further byte. */
unsigned variant_with_offset(void) {
    unsigned number = 0;
    while (any_more()) number = (number + 1) << 7 | (any_byte() & 127);
    return number;
}

unsigned long example_input(void) {
    unsigned long v = 0;
    int c, shift = 0;
    do {
        c = getchar();
        v = v | (unsigned long)(c & 0x7f) << shift;
        shift += 7;
    } while (c & 0x80);
    return v;
}

unsigned unlike_whole_bytes(const unsigned char *bytes, int count) {
    unsigned number = 0;
    for (int i = 0; i < count; i++) number |= (bytes[i] & 255) << 8 * i;
    return number;
}

/* Never clears the number, so the groups are combined with stray bits. */
unsigned bug_not_initialised(void) {
    unsigned number;
    while (any_more()) number |= (any_byte() & 127) << any_shift();
    return number;
}
