/*---
summary = "Reads the hexadecimal digits of {text} as a number, into {number}."
family = "coding"
shapes = { text = "sequence[count]" }
characters = true
specialises = ["horner"]
libc = "strtoul"
---*/
int isxdigit(int);
unsigned any_value_of(char);
int any_test(void);

unsigned plan(const char *text, int count) {
    unsigned number = 0;
    for (int i = 0; i < count; i++)
        if (any_test()) number = number * 16 + any_value_of(text[i]);
    return number;
}

unsigned example_inline(const char *s) {
    unsigned v = 0;
    for (; isxdigit(*s); s++) v = v << 4 | (*s <= '9' ? *s - '0' : (*s | 32) - 'a' + 10);
    return v;
}

unsigned unlike_hash(const char *s) {
    unsigned h = 0;
    while (*s) h = (h << 4) + *s++;
    return h;
}

/* Never sets the number to 0, so the digits are appended to whatever was in memory. */
unsigned bug_not_initialised(const char *text, int count) {
    unsigned number;
    for (int i = 0; i < count; i++)
        if (any_test()) number = number * 16 + any_value_of(text[i]);
    return number;
}
