/*---
summary = "Adds the bits of {other} to {target}, word by word: a union."
family = "bits"
shapes = { target = "array[count]", other = "array[count]" }
specialises = ["combine", "map-in-place", "map"]
---*/
void plan(unsigned *target, const unsigned *other, int count) {
    for (int i = 0; i < count; i++) target[i] |= other[i];
}

/* Keeps in {target} only the bits that {other} has too, word by word: an intersection. */
void variant_intersection(unsigned *target, const unsigned *other, int count) {
    for (int i = 0; i < count; i++) target[i] &= other[i];
}

/* Clears in {target} the bits that {other} has, word by word: a difference. */
void variant_difference(unsigned *target, const unsigned *other, int count) {
    for (int i = 0; i < count; i++) target[i] &= ~other[i];
}

void example_pointers(unsigned long *to, const unsigned long *from, int words) {
    for (; words; words--, to++) *to = *from++ | *to;
}

void unlike_one_flag(unsigned *target, unsigned flag, int count) {
    for (int i = 0; i < count; i++) target[i] |= flag;
}

/* Combines one word too many, past the end of both sets. */
void bug_past_the_end(unsigned *target, const unsigned *other, int count) {
    for (int i = 0; i <= count; i++) target[i] |= other[i];
}
