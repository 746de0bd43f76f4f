/*---
summary = "Sets bit {index} of the bit set {words}."
family = "bits"
constants = ["width >= 8", "width % 8 == 0"]
---*/
void plan(unsigned *words, unsigned index, unsigned width) { words[index / width] |= 1u << index % width; }

/* Clears bit {index} of the bit set {words}. */
void variant_clear(unsigned *words, unsigned index, unsigned width) { words[index / width] &= ~(1u << index % width); }

/* Flips bit {index} of the bit set {words}. */
void variant_flip(unsigned *words, unsigned index, unsigned width) { words[index / width] ^= 1u << index % width; }

void example_shift_and_mask(unsigned char *map, int slot) {
    int byte = slot >> 3, bit = slot & 7;
    map[byte] = map[byte] | (1 << bit);
}

void unlike_other_index(unsigned *words, unsigned row, unsigned column) { words[row / 32] |= 1u << column % 32; }

/* Shifts 0 where it should shift 1, so no bit is ever set. */
void bug_zero_shifted(unsigned *words, unsigned index, unsigned width) { words[index / width] |= 0u << index % width; }
