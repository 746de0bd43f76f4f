/*---
summary = "Exchanges two elements in each group of {stride} in {items}."
family = "array"
constants = ["stride >= 2"]
specialises = ["swap-ranges", "strided-copy"]
uses = ["swap"]
---*/
void plan(unsigned char *items, int count, int stride, int apart) {
    for (int i = 0; i < count; i++) {
        unsigned char held = items[i * stride];
        items[i * stride] = items[i * stride + apart];
        items[i * stride + apart] = held;
    }
}

void example_red_and_blue(unsigned char *pixel, int width) {
    for (; width > 0; width--, pixel += 3) {
        unsigned char red = pixel[0];
        pixel[0] = pixel[2];
        pixel[2] = red;
    }
}

void example_byte_order(unsigned char *bytes, int length) {
    for (int i = 0; i < length; i += 2) {
        unsigned char low = bytes[i];
        bytes[i] = bytes[i + 1];
        bytes[i + 1] = low;
    }
}

void unlike_two_arrays(int *a, int *b, int count) {
    for (int i = 0; i < count; i += 2) {
        int held = a[i];
        a[i] = b[i];
        b[i] = held;
    }
}

/* Copies back the element that was just overwritten, so both end up the same. */
void bug_not_put_back(unsigned char *pixel, int width) {
    for (; width > 0; width--, pixel += 3) {
        unsigned char red = pixel[0];
        pixel[0] = pixel[2];
        pixel[2] = pixel[0];
    }
}
