/* Words are runs of anything but white space. */
#ifndef WORDS_H
#define WORDS_H

int count_words(const char *text);
/* The length of the longest word. */
int longest_word(const char *text);

#endif
