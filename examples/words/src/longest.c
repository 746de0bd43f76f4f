#include <ctype.h>

#include "words.h"

int longest_word(const char *text) {
    int longest = 0, length = 0;
    for (; *text; text++) {
        if (isspace((unsigned char)*text))
            length = 1;
        else
            length++;
        if (length > longest) longest = length;
    }
    return longest;
}
