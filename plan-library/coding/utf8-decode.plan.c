/*---
summary = "Decodes a UTF-8 character into {point}, taking six bits from each continuation byte."
family = "coding"
shapes = { bytes = "sequence[count]" }
specialises = ["utf8-step"]
---*/
unsigned plan(const unsigned char *bytes, int count, unsigned point) {
    for (int i = 0; i < count; i++) point = point << 6 | (bytes[i] & 0x3f);
    return point;
}

/* Decodes the two-byte UTF-8 character at {text}. */
unsigned variant_two_bytes(const unsigned char *text) { return (text[0] & 0x1f) << 6 | (text[1] & 0x3f); }

/* Decodes the three-byte UTF-8 character at {text}. */
unsigned variant_three_bytes(const unsigned char *text) {
    return (text[0] & 0x0f) << 12 | (text[1] & 0x3f) << 6 | (text[2] & 0x3f);
}

unsigned example_until_a_lead_byte(const unsigned char *s, unsigned c) {
    while ((*s & 0xc0) == 0x80) c = (c << 6) + (0x3f & *s++);
    return c;
}

unsigned unlike_seven_bits(const unsigned char *bytes, int count, unsigned number) {
    for (int i = 0; i < count; i++) number = number << 7 | (bytes[i] & 0x7f);
    return number;
}

/* Takes one continuation byte too many, from past the end. */
unsigned bug_past_the_end(const unsigned char *bytes, int count, unsigned point) {
    for (int i = 0; i <= count; i++) point = point << 6 | (bytes[i] & 0x3f);
    return point;
}
