/*---
summary = "Feeds each of {items} into the running {digest}, with {any_call_hash}."
family = "hash"
shapes = { items = "sequence[count]" }
specialises = ["for-each"]
calls = { any_call_hash = ["crc", "hash", "mix", "digest", "checksum", "=adler"] }
---*/
unsigned any_call_hash(unsigned, unsigned);

unsigned plan(const unsigned *items, int count, unsigned digest) {
    for (int i = 0; i < count; i++) digest = any_call_hash(digest, items[i]);
    return digest;
}

unsigned long hash_step(unsigned long, int);

unsigned long example_string(const char *s) {
    unsigned long h = 17;
    while (*s) h = hash_step(h, *s++);
    return h;
}

unsigned long unlike_last_only(const char *s) {
    unsigned long h = 17;
    while (*s) h = hash_step(0, *s++);
    return h;
}

/* Feeds in an item from past the end, so equal data can get different digests. */
unsigned bug_past_the_end(const unsigned *items, int count, unsigned digest) {
    for (int i = 0; i <= count; i++) digest = any_call_hash(digest, items[i]);
    return digest;
}
