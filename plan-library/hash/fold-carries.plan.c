/*---
summary = "Folds the carries of {total} back into its low 16 bits, as the Internet checksum does."
family = "hash"
requires = ["total >= 65536"]
---*/
unsigned plan(unsigned total) {
    while (total >> 16) total = (total & 0xffff) + (total >> 16);
    return total;
}

unsigned variant_while_too_large(unsigned total) {
    while (total > 0xffff) total = (total & 0xffff) + (total >> 16);
    return total;
}

unsigned short example_arithmetic(unsigned long sum) {
    for (unsigned long carry; (carry = sum / 65536) != 0;) sum = sum % 65536 + carry;
    return ~sum;
}

unsigned unlike_digit_root(unsigned total) {
    while (total > 9) total = total % 10 + total / 10;
    return total;
}

/* Shifts the carries up and not down, so they are never folded in. */
unsigned bug_shifts_up(unsigned total) {
    while (total >> 16) total = (total & 0xffff) + (total << 16);
    return total;
}
