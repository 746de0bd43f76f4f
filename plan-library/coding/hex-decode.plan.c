/*---
summary = "Turns pairs of hexadecimal digits of {text} into bytes, in {bytes}."
family = "coding"
specialises = ["map", "combine", "generate"]
---*/
unsigned any_high(char);
unsigned any_low(char);
int sscanf(const char *, const char *, ...);
unsigned char *any_place(void);

void plan(unsigned char *bytes, const char *text, int count) {
    for (int i = 0; i < count; i++) bytes[i] = any_high(text[2 * i]) << 4 | any_low(text[2 * i + 1]);
}

/* Turns pairs of hexadecimal digits of {text} into bytes, with `sscanf`. */
void variant_scanned(const char *text, int count) {
    for (int i = 0; i < count; i++) sscanf(text + 2 * i, "%2hhx", any_place());
}

int nibble(char);

void example_cursor(unsigned char *out, const char *s) {
    for (; *s; s += 2) {
        int high = nibble(s[0]), low = nibble(s[1]);
        *out++ = 16 * high + low;
    }
}

void unlike_first_of_each_pair(unsigned char *bytes, const char *text, int count) {
    for (int i = 0; i < count; i++) bytes[i] = nibble(text[2 * i]);
}
