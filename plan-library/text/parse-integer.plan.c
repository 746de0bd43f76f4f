/*---
summary = "Reads the digits of {text} as a number, into {number}."
family = "text"
distinctive = true
shapes = { text = "sequence[count]", digits = "string" }
requires = ["within(digits, 48, 57)"]
libc = "strtol"
constants = ["overflow != 0"]
---*/
int any_test(void);
int any_value_of(char);
int any_too_large(char, int);

int plan(const char *text, int count) {
    int number = 0;
    for (int i = 0; i < count; i++)
        if (any_test()) number = number * 10 + (text[i] - '0');
    return number;
}

/* Reads {digits} as a number, into {number}. */
int variant_to_the_end(const char *digits) {
    int number = 0;
    for (int i = 0; digits[i]; i++) number = number * 10 + (digits[i] - '0');
    return number;
}

/* Reads the digits of {text} in base {base}, into {number}. */
int variant_any_base(const char *text, int count, int base) {
    int number = 0;
    for (int i = 0; i < count; i++)
        if (any_test()) number = number * base + (text[i] - '0');
    return number;
}

/* Reads the digits of {text} as a number with the sign {sign}, into {number}. */
int variant_signed(const char *text, int count, int sign) {
    int number = 0;
    for (int i = 0; i < count; i++) number = number * 10 + sign * (text[i] - '0');
    return number;
}

/* Reads the digits of {text} as a negative number, which has the wider range, into {number}. */
int variant_negative(const char *text, int count) {
    int number = 0;
    for (int i = 0; i < count; i++)
        if (any_test()) number = number * 10 - (text[i] - '0');
    return number;
}

/* Reads the digits of {text} as a number, into {number}, which sticks at {overflow} once it is too large. */
int variant_saturating(const char *text, int count, int overflow) {
    int number = 0;
    for (int i = 0; i < count; i++) number = any_test() ? number * 10 + (text[i] - '0') : overflow;
    return number;
}

/* Reads the digits of {text} from the last to the first, into {number}. */
int variant_from_the_right(const char *text, int count, int base) {
    int number = 0, weight = 1;
    for (int i = count - 1; i >= 0; i--) {
        number += (text[i] - '0') * weight;
        weight *= base;
    }
    return number;
}

/* Reads the digits of {text} as a number, into {number}, looking up the value of each. */
int variant_looked_up(const char *text, int count) {
    int number = 0;
    for (int i = 0; i < count; i++)
        if (any_test()) number = number * 10 + any_value_of(text[i]);
    return number;
}

/* Reads the digits of {text} in base {base}, into {number}, looking up the value of each. */
int variant_looked_up_in_any_base(const char *text, int count, int base) {
    int number = 0;
    for (int i = 0; i < count; i++) {
        if (any_too_large(text[i], base)) break;
        if (any_test()) number = number * base + any_value_of(text[i]);
    }
    return number;
}

unsigned example_cursor(const char **s) {
    unsigned x;
    for (x = 0; (unsigned)(**s - '0') < 10U; ++*s) x = (x << 3) + (x << 1) + **s - 48;
    return x;
}

int getchar(void);

int example_input(void) {
    int n = 0, c = getchar();
    while (c >= '0' && c <= '9') {
        n *= 10;
        n += c - '0';
        c = getchar();
    }
    return n;
}

int unlike_digit_total(const char *text) {
    int total = 0;
    for (; *text; text++) total += *text - '0';
    return total;
}

/* Never sets the number to 0, so the digits are appended to whatever was in memory. */
int bug_not_initialised(const char *digits) {
    int number;
    for (int i = 0; digits[i]; i++) number = number * 10 + (digits[i] - '0');
    return number;
}
