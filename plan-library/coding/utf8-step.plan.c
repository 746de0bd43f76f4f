/*---
summary = "Moves past the UTF-8 continuation bytes of {text}, to the edge of a character."
family = "coding"
shapes = { text = "string" }
specialises = ["linear-search", "count-if"]
---*/
int any_more(void);

int plan(const unsigned char *text) {
    int i = 0;
    while (any_more() && (text[i] & 0xc0) == 0x80) i++;
    return i;
}

/* Counts in {characters} the UTF-8 characters of {text}, by leaving out continuation bytes. */
int variant_count(const unsigned char *text) {
    int characters = 0;
    for (int i = 0; any_more(); i++)
        if ((text[i] & 0xc0) != 0x80) characters++;
    return characters;
}

const char *example_backwards(const char *p) {
    do p--;
    while (0x80 == (*p & 0xC0));
    return p;
}

int unlike_ascii_run(const unsigned char *text, int count) {
    int i = 0;
    while (i < count && (text[i] & 0x80) == 0) i++;
    return i;
}

/* Never sets the count of characters to 0, so it starts from whatever was in memory. */
int bug_not_initialised(const unsigned char *text) {
    int characters;
    for (int i = 0; any_more(); i++)
        if ((text[i] & 0xc0) != 0x80) characters++;
    return characters;
}
