/*---
summary = "Exchanges the elements of {left} with those of {right}."
family = "array"
different = ["left", "right"]
specialises = ["copy-array"]
uses = ["swap"]
---*/
void plan(int *left, int *right, int count) {
    for (int i = 0; i < count; i++) {
        int held = left[i];
        left[i] = right[i];
        right[i] = held;
    }
}

void example_bytes(char *a, char *b, unsigned size) {
    do {
        char t = *a;
        *a++ = *b;
        *b++ = t;
    } while (--size > 0);
}

void unlike_reverse(int *items, int count) {
    for (int low = 0, high = count - 1; low < high; low++, high--) {
        int held = items[low];
        items[low] = items[high];
        items[high] = held;
    }
}

/* Exchanges one pair too many, past the end of both ranges. */
void bug_past_the_end(int *left, int *right, int count) {
    for (int i = 0; i <= count; i++) {
        int held = left[i];
        left[i] = right[i];
        right[i] = held;
    }
}
