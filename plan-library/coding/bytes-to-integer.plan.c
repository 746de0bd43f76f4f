/*---
summary = "Builds the number {number} from {bytes}, taking the most significant byte first."
family = "coding"
shapes = { bytes = "sequence[count]" }
requires = ["count <= 3", "within(bytes, 0, 255)"]
specialises = ["collect-flags", "sum-of-terms"]
---*/
int getchar(void);

unsigned plan(const unsigned char *bytes, int count) {
    unsigned number = 0;
    for (int i = 0; i < count; i++) number = number << 8 | bytes[i];
    return number;
}

/* Builds the number {number} from {bytes}, shifting each byte to its place. */
unsigned variant_shifted(const unsigned char *bytes, int count) {
    unsigned number = 0;
    for (int i = 0; i < count; i++) number |= (unsigned)bytes[i] << 8 * i;
    return number;
}

/* Builds the number {number} from {bytes}, shifting each byte to its place. */
unsigned variant_shifted_and_added(const unsigned char *bytes, int count) {
    unsigned number = 0;
    for (int i = 0; i < count; i++) number += (unsigned)bytes[i] << 8 * i;
    return number;
}

long example_input(int width) {
    long n = 0;
    while (width--) {
        n *= 256;
        n += getchar();
    }
    return n;
}

unsigned unlike_hash(const unsigned char *bytes, int count) {
    unsigned hash = 0;
    for (int i = 0; i < count; i++) hash = hash * 31 + bytes[i];
    return hash;
}

/* Never clears the number, so stray bits stay above the bytes that are shifted in. */
unsigned bug_not_initialised(const unsigned char *bytes, int count) {
    unsigned number;
    for (int i = 0; i < count; i++) number = number << 8 | bytes[i];
    return number;
}

/* Assigns where it should combine, so only the last byte is left. */
unsigned bug_keeps_the_last_byte(const unsigned char *bytes, int count) {
    unsigned number = 0;
    for (int i = 0; i < count; i++) number = (unsigned)bytes[i] << 8 * i;
    return number;
}
