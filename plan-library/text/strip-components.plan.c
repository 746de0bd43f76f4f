/*---
summary = "Shortens {path} again and again, cutting it at its last {separator}."
family = "text"
---*/
int any_more(void);
char *strrchr(const char *, int);
void handle_text(const char *);
int any_test(void);

void plan(char *path, char separator) {
    while (any_more())
        if (any_test()) *strrchr(path, separator) = 0;
}

void example_parents(char *directory) {
    char *slash;
    while ((slash = strrchr(directory, '/')) != 0) {
        slash[0] = '\0';
        handle_text(directory);
    }
}

void unlike_each_extension(char **names, int count) {
    for (int i = 0; i < count; i++) *strrchr(names[i], '.') = 0;
}
