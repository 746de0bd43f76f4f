/*---
summary = "Mixes {other} into {target} with exclusive or, element by element."
family = "bits"
shapes = { target = "array[count]", other = "array[count]", source = "array[count]" }
specialises = ["combine", "map-in-place", "map"]
---*/
void plan(unsigned char *target, const unsigned char *other, int count) {
    for (int i = 0; i < count; i++) target[i] ^= other[i];
}

/* Fills {target} with the exclusive or of {source} and {other}. */
void variant_into_a_third(unsigned char *target, const unsigned char *source, const unsigned char *other, int count) {
    for (int i = 0; i < count; i++) target[i] = source[i] ^ other[i];
}

/* Fills {target} with the exclusive or of {source} and {key}. */
void variant_one_key(unsigned char *target, const unsigned char *source, unsigned key, int count) {
    for (int i = 0; i < count; i++) target[i] = source[i] ^ key;
}

/* Fills {target} with the exclusive or of {source} and the repeating key {key}. */
void variant_repeating_key(char *target, const char *source, const char *key, int period, int count) {
    for (int i = 0; i < count; i++) target[i] = source[i] ^ key[i % period];
}

void example_pointers(unsigned char *block, const unsigned char *pad) {
    for (unsigned char *end = block + 16; block != end; block++) *block = *pad++ ^ *block;
}

unsigned unlike_checksum(const unsigned char *bytes, int count) {
    unsigned check = 0;
    for (int i = 0; i < count; i++) check ^= bytes[i];
    return check;
}

/* Mixes each element with itself, which wipes the block. */
void bug_with_itself(unsigned char *target, const unsigned char *other, int count) {
    for (int i = 0; i < count; i++) target[i] ^= target[i];
}

/* Mixes one byte too many, past the end of the block. */
void bug_past_the_end(unsigned char *target, const unsigned char *other, int count) {
    for (int i = 0; i <= count; i++) target[i] ^= other[i];
}
