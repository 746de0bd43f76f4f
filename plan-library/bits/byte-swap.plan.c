/*---
summary = "Reverses the order of the bytes of {word}."
family = "bits"
specialises = ["rotate-bits"]
---*/
unsigned plan(unsigned word) { return word >> 24 | (word >> 8 & 0xff00) | (word << 8 & 0xff0000) | word << 24; }

unsigned variant_masked_first(unsigned word) {
    return (word & 0xff000000) >> 24 | (word & 0xff0000) >> 8 | (word & 0xff00) << 8 | (word & 0xff) << 24;
}

/* Exchanges the two bytes of {word}. */
unsigned short variant_two_bytes(unsigned short word) { return word << 8 | word >> 8; }

/* Exchanges the two bytes of {word}. */
unsigned variant_two_masked_bytes(unsigned word) { return (word & 0xff) << 8 | (word >> 8 & 0xff); }

unsigned short example_in_steps(unsigned short port) {
    unsigned low = port % 256, high = port / 256 % 256;
    return high + 256 * low;
}

unsigned unlike_halves(unsigned word) { return word << 16 | word >> 16; }
