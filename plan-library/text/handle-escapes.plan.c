/*---
summary = "Works through {text}, treating what follows a backslash as escaped."
family = "text"
characters = true
---*/
int any_more(void);
const char *any_step(const char *, int);
int any_next_place(int, int);

void plan(const char *text) {
    while (any_more()) text = any_step(text, *text == '\\');
}

void variant_indexed(const char *text) {
    for (int at = 0; any_more();) at = any_next_place(at, text[at] == '\\');
}

void example_unescape(char *out, const char *s) {
    while (*s) {
        if (*s == '\\') s++;
        *out++ = *s++;
    }
}

void unlike_path(char *s) {
    for (; *s; s++)
        if (*s == '\\') *s = '/';
}
