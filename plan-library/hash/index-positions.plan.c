/*---
summary = "Enters each position of a range in the hash table {table}, at the place that {any_hash} gives."
family = "hash"
calls = { any_hash = ["hash"] }
specialises = ["for-each", "scatter", "invert-permutation"]
mainly = true
---*/
int any_hash(int);
int any_test(void);
int any_position(int);

void plan(int *table, int count) {
    for (int i = 0; i < count; i++)
        if (any_test()) table[any_hash(i)] = any_position(i);
}

unsigned hash_three_bytes(const unsigned char *);

void example_window(unsigned *heads, const unsigned char *window, unsigned from, unsigned to) {
    while (from < to) {
        unsigned slot = hash_three_bytes(window + from);
        heads[slot] = from++;
    }
}

void unlike_stores_the_hashes(unsigned *hashes, const unsigned char *window, int count) {
    for (int i = 0; i < count; i++) hashes[i] = hash_three_bytes(window + i);
}
