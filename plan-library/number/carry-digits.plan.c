/*---
summary = "Works through the long number {digits} in base {base}, passing {carry} from each digit to the next."
family = "number"
specialises = ["recursive-filter"]
constants = ["base >= 2"]
---*/
int any_column(void);

int plan(int *digits, int count, int base) {
    int carry = 0;
    for (int i = 0; i < count; i++) {
        int column = carry + any_column();
        digits[i] = column % base;
        carry = column / base;
    }
    return carry;
}

/* Adds to the long number {digits} in base {base}, carrying one whenever a digit overflows. */
int variant_by_comparison(int *digits, int count, int base) {
    int carry = 0;
    for (int i = 0; i < count; i++) {
        int column = carry + any_column();
        carry = column >= base;
        digits[i] = column >= base ? column - base : column;
    }
    return carry;
}

void example_times(unsigned char *d, int n, int factor) {
    for (int over = 0; n--; over /= 10) {
        over += d[n] * factor;
        d[n] = over % 10;
    }
}

void unlike_digits_of_one_number(int *digits, int count, int number) {
    for (int i = 0; i < count; i++) {
        digits[i] = number % 10;
        number /= 10;
    }
}

/* Never sets the carry to 0, so a stray one is added to the first digit. */
int bug_not_initialised(int *digits, int count, int base) {
    int carry;
    for (int i = 0; i < count; i++) {
        int column = carry + any_column();
        digits[i] = column % base;
        carry = column / base;
    }
    return carry;
}
