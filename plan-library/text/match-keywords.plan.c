/*---
summary = "Compares each of {words} with keywords such as {first} and {second}."
family = "text"
shapes = { words = "sequence[count]" }
---*/
int strcmp(const char *, const char *);
void handle(int);
int strcasecmp(const char *, const char *);
void any_use(int, int);

void plan(const char **words, int count, const char *first, const char *second) {
    for (int i = 0; i < count; i++) any_use(strcmp(words[i], first), strcmp(words[i], second));
}

void variant_ignoring_case(const char **words, int count, const char *first, const char *second) {
    for (int i = 0; i < count; i++) any_use(strcasecmp(words[i], first), strcasecmp(words[i], second));
}

void example_options(int argc, char **argv) {
    while (--argc) {
        const char *arg = *++argv;
        if (strcmp(arg, "-v") == 0) handle(1);
        else if (strcmp(arg, "-q") == 0) handle(0);
    }
}

int unlike_one_keyword(const char **words, int count) {
    int found = 0;
    for (int i = 0; i < count; i++) found += !strcmp(words[i], "the");
    return found;
}

/* Compares one word too many: with `argv`, the null that ends it. */
void bug_past_the_end(const char **words, int count, const char *first, const char *second) {
    for (int i = 0; i <= count; i++) any_use(strcmp(words[i], first), strcmp(words[i], second));
}
