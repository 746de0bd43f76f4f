#include <ctype.h>

#include "words.h"

int count_words(const char *text) {
    int count = 0, is_inside = 0;
    for (; *text; text++) {
        int is_letter = !isspace((unsigned char)*text);
        if (is_letter && !is_inside) count++;
        is_inside = is_letter;
    }
    return count;
}
