/*---
summary = "Rotates the bits of {word}."
family = "bits"
constants = ["up >= 2", "down >= 2", "up * down % 256 == 0", "width % 8 == 0", "width >= 8"]
trivial = true
---*/
unsigned plan(unsigned word, unsigned up, unsigned down) { return word * up + word / down; }

/* Rotates the bits of {word} left by {places}. */
unsigned variant_left(unsigned word, int places, int width) { return word << places | word >> (width - places); }

unsigned example_constant(unsigned x) { return (x >> 27) | (x << 5); }

unsigned unlike_mix(unsigned x) { return (x << 5) + (x >> 2); }

/* Shifts the second part by nothing, so the word is mixed with its unrotated self. */
unsigned bug_no_distance(unsigned word, int places, int width) { return word << places | word >> (places - places); }
