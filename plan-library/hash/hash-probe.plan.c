/*---
summary = "Probes an open-addressed hash table, moving {slot} on and wrapping round, until an entry ends the search."
family = "hash"
specialises = ["linear-search", "any-or-all"]
---*/
int any_more(void);
void handle(int);
int any_test(unsigned);
unsigned any_step(void);

unsigned plan(unsigned slot, unsigned mask, unsigned step) {
    while (any_more()) {
        if (any_test(slot)) break;
        slot = (slot + step) & mask;
    }
    return slot;
}

unsigned variant_remainder(unsigned slot, unsigned size, unsigned step) {
    while (any_more()) {
        if (any_test(slot)) break;
        slot = (slot + step) % size;
    }
    return slot;
}

/* Probes an open-addressed hash table, moving {slot} on by a growing step, until an entry ends the search. */
unsigned variant_growing_step(unsigned slot, unsigned mask) {
    while (any_more()) {
        if (any_test(slot)) break;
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
