/*---
summary = "Probes the open-addressed table {table}, moving {slot} on and wrapping round, until an entry ends the search."
family = "hash"
specialises = ["linear-search", "any-or-all", "step-modulo"]
constants = ["mask > 0"]
---*/
int any_more(void);
void handle(int);
int any_test(int);
unsigned any_step(void);

unsigned plan(const int *table, unsigned slot, unsigned mask, unsigned step) {
    while (any_more()) {
        if (any_test(table[slot])) break;
        slot = (slot + step) & mask;
    }
    return slot;
}

unsigned variant_remainder(const int *table, unsigned slot, unsigned size, unsigned step) {
    while (any_more()) {
        if (any_test(table[slot])) break;
        slot = (slot + step) % size;
    }
    return slot;
}

struct entry { int key; };

unsigned variant_records(const struct entry *table, unsigned slot, unsigned mask, unsigned step) {
    while (any_more()) {
        if (any_test(table[slot].key)) break;
        slot = (slot + step) & mask;
    }
    return slot;
}

unsigned variant_records_by_remainder(const struct entry *table, unsigned slot, unsigned size, unsigned step) {
    while (any_more()) {
        if (any_test(table[slot].key)) break;
        slot = (slot + step) % size;
    }
    return slot;
}

/* Probes the open-addressed table {table}, moving {slot} on by a growing step, until an entry ends the search. */
unsigned variant_growing_step(const int *table, unsigned slot, unsigned mask) {
    while (any_more()) {
        if (any_test(table[slot])) break;
        slot = (slot + any_step()) & mask;
    }
    return slot;
}

int example_lookup(const int *keys, int size, int key) {
    for (int at = key % size; keys[at] != -1; at = (at + 1) % size)
        if (keys[at] == key) return at;
    return -1;
}

void unlike_ring_walk(const int *ring, unsigned head, int count, unsigned mask) {
    for (; count > 0; count--, head = (head + 1) & mask) handle(ring[head]);
}

unsigned unlike_skips_a_reserved_range(unsigned place, unsigned step, unsigned mask, unsigned last) {
    while (place > last) place = (place + step) & mask;
    return place;
}

/* Probes the same slot again, so a collision makes it loop for ever. */
int bug_never_moves_on(const int *keys, int size, int key) {
    for (int at = key % size; keys[at] != -1; at = (at + 0) % size)
        if (keys[at] == key) return at;
    return -1;
}
