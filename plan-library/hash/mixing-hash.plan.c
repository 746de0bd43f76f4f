/*---
summary = "Hashes {items} into {hash}, mixing each in with shifts and exclusive or."
family = "hash"
shapes = { items = "sequence[count]" }
---*/
unsigned any_mix(unsigned, unsigned);

unsigned plan(const unsigned char *items, int count, unsigned hash) {
    for (int i = 0; i < count; i++) hash ^= any_mix(hash, items[i]);
    return hash;
}

unsigned example_string(const char *s) {
    unsigned h = 0;
    while (*s) h = ((h << 4) + (h >> 3) + *s++) ^ h;
    return h;
}

unsigned unlike_checksum(const unsigned char *items, int count) {
    unsigned check = 0;
    for (int i = 0; i < count; i++) check ^= items[i];
    return check;
}
