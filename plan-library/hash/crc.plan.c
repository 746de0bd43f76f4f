/*---
summary = "Works out a CRC in {remainder} a bit at a time, with the polynomial {polynomial}."
family = "hash"
shapes = { bytes = "sequence[count]" }
specialises = ["string-hash"]
---*/
int any_test(unsigned);
unsigned any_index(unsigned, unsigned);
unsigned any_place(unsigned), any_rest(void);
int any_more(void);

unsigned plan(unsigned remainder, unsigned polynomial) {
    for (int bit = 0; bit < 8; bit++) remainder = any_test(remainder) ? remainder >> 1 ^ polynomial : remainder >> 1;
    return remainder;
}

/* Works out a CRC in {remainder} a bit at a time from the top, with the polynomial {polynomial}. */
unsigned variant_from_the_top(unsigned remainder, unsigned polynomial) {
    for (int bit = 0; bit < 8; bit++) remainder = any_test(remainder) ? remainder << 1 ^ polynomial : remainder << 1;
    return remainder;
}

/* Works out a CRC in {remainder} a bit at a time without branching, with the polynomial {polynomial}. */
unsigned variant_masked(unsigned remainder, unsigned polynomial) {
    for (int bit = 0; bit < 8; bit++) remainder = remainder >> 1 ^ (polynomial & -(remainder & 1));
    return remainder;
}

/* Works out the CRC of {bytes} in {remainder} a byte at a time, from {table}. */
unsigned variant_table(const unsigned char *bytes, int count, const unsigned *table, unsigned remainder) {
    for (int i = 0; i < count; i++) remainder = table[any_index(remainder, bytes[i])] ^ remainder >> 8;
    return remainder;
}

/* Works out the CRC of {bytes} in {remainder} a byte at a time from the top, from {table}. */
unsigned variant_table_from_the_top(const unsigned char *bytes, int count, const unsigned *table, unsigned remainder) {
    for (int i = 0; i < count; i++) remainder = table[any_index(remainder, bytes[i])] ^ remainder << 8;
    return remainder;
}

/* Works out a CRC in {remainder} a bit at a time from the top, with the polynomial {polynomial}. */
unsigned variant_chosen_from_the_top(unsigned remainder, unsigned polynomial) {
    for (int bit = 0; bit < 8; bit++) remainder = remainder << 1 ^ (any_test(remainder) ? polynomial : 0);
    return remainder;
}

/* Works out a CRC in {remainder} a bit at a time, with the polynomial {polynomial}. */
unsigned variant_chosen(unsigned remainder, unsigned polynomial) {
    for (int bit = 0; bit < 8; bit++) remainder = remainder >> 1 ^ (any_test(remainder) ? polynomial : 0);
    return remainder;
}

/* Works out the 8-bit CRC of {bytes} in {remainder}, from {table}. */
unsigned variant_one_byte(const unsigned char *bytes, int count, const unsigned *table, unsigned remainder) {
    for (int i = 0; i < count; i++) remainder = table[remainder ^ bytes[i]];
    return remainder;
}

/* Works out a CRC in {remainder} from {table}. */
unsigned variant_any_step(const unsigned *table, unsigned remainder) {
    while (any_more()) remainder = table[any_place(remainder)] ^ any_rest();
    return remainder;
}

unsigned example_whole_message(const unsigned char *p, int n) {
    unsigned c = 0xffff;
    while (n-- > 0) {
        c ^= *p++;
        for (int k = 8; k; k--) {
            if (c & 1) c = c / 2 ^ 0xa001;
            else c /= 2;
        }
    }
    return c;
}

unsigned unlike_parity(const unsigned char *bytes, int count) {
    unsigned parity = 0;
    for (int i = 0; i < count; i++) parity ^= bytes[i];
    return parity;
}

/* Starts from 1, so damage to the first byte goes unnoticed. */
unsigned bug_first_left_out(const unsigned char *bytes, int count, const unsigned *table, unsigned remainder) {
    for (int i = 1; i < count; i++) remainder = table[any_index(remainder, bytes[i])] ^ remainder >> 8;
    return remainder;
}

/* Takes in a byte from past the end, so the same message can get different checksums. */
unsigned bug_past_the_end(const unsigned char *bytes, int count, const unsigned *table, unsigned remainder) {
    for (int i = 0; i <= count; i++) remainder = table[remainder ^ bytes[i]];
    return remainder;
}
