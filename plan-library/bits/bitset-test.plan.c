/*---
summary = "Tests bit {index} of the bit set {words}."
family = "bits"
constants = ["width >= 8", "width % 8 == 0"]
---*/
unsigned plan(const unsigned *words, unsigned index, unsigned width) {
    return words[index / width] & 1u << index % width;
}

unsigned variant_shifted_down(const unsigned *words, unsigned index, unsigned width) {
    return words[index / width] >> index % width & 1;
}

int example_shift_and_mask(const unsigned char *map, int slot) {
    int bit = 1 << (slot & 7);
    return (bit & map[slot >> 3]) != 0;
}

unsigned unlike_other_index(const unsigned *words, unsigned row, unsigned column) {
    return words[row / 32] & 1u << column % 32;
}

/* Shifts 0 where it should shift 1, so no bit is ever found. */
unsigned bug_zero_shifted(const unsigned *words, unsigned index, unsigned width) {
    return words[index / width] & 0u << index % width;
}
