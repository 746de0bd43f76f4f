/*---
summary = "Measures the string {text}."
family = "string"
shapes = { text = "string" }
libc = "strlen"
---*/
int plan(const char *text) {
    int length = 0;
    while (text[length] != 0)
        length++;
    return length;
}
