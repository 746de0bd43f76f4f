/*---
summary = "Works out the value of the hexadecimal digit {digit}."
family = "coding"
constants = ["!digit"]
---*/
int tolower(int);
int any_test(int);
int any_other_test(int);

int plan(int digit, int otherwise) {
    if (any_test(digit)) return digit - '0';
    return any_other_test(digit) ? digit - 'a' + 10 : otherwise;
}

int variant_capitals(int digit, int otherwise) {
    if (any_test(digit)) return digit - '0';
    return any_other_test(digit) ? digit - 'A' + 10 : otherwise;
}

int variant_unchecked(int digit) { return any_test(digit) ? digit - '0' : digit - 'a' + 10; }

int variant_unchecked_capitals(int digit) { return any_test(digit) ? digit - '0' : digit - 'A' + 10; }

int variant_folded(int digit) { return any_test(digit) ? digit - '0' : tolower(digit) - 'a' + 10; }

int example_branches(char c) {
    int v;
    if (c > '9') v = 10 + (c - 'A');
    else v = c - '0';
    return v;
}

int unlike_letter_place(char c) { return c <= '9' ? c - '0' : c - 'a'; }
