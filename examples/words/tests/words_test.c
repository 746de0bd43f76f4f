#include <assert.h>

#include "../src/words.h"

static void counts_words(void) {
    assert(count_words("") == 0);
    assert(count_words(" one  two ") == 2);
}

static void measures_one_word(void) { assert(longest_word("alone") == 5); }

static void measures_a_first_word(void) { assert(longest_word("longest one") == 7); }

static void measures_a_later_word(void) { assert(longest_word("the longest") == 7); }

int main(void) {
    counts_words();
    measures_one_word();
    measures_a_first_word();
    measures_a_later_word();
}
