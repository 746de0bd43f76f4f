/*---
summary = "Finds the end of the string {text}."
family = "text"
shapes = { text = "string" }
specialises = ["linear-search"]
alone = true
libc = "strlen"
---*/
int plan(const char *text) {
    int length = 0;
    while (text[length] != 0) length++;
    return length;
}

long example_pointer(const char *s) {
    const char *p = s;
    while (*p++) {}
    return p - s - 1;
}

int example_recursive(const char *s) { return *s ? 1 + example_recursive(s + 1) : 0; }

int unlike_word(const char *text) {
    int length = 0;
    while (text[length] != 0 && text[length] != ' ') length++;
    return length;
}
