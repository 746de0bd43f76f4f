#include <stdio.h>
#include <stdlib.h>
#include <string.h>
int words(char *line, int n) {
    char *copy = malloc(strlen(line) + 1), word[8];
    int count = 0, c;
    strncpy(copy, line, n);
    for (int i = 0; i <= n; i++) {
        if (scanf("%7s %d", word, &c) == 2 && strcmp(word, copy + i) == 0) count++;
        printf("%-*s|%5.2f|%03x%c\n", i, word, count / 2.0, abs(c), toupper(getchar()));
        memmove(copy, copy + 1, n - i);
        sprintf(word, "%ld", atol(copy));
    }
    memset(realloc(copy, 2 * n), 0, n * sizeof *copy);
    return count;
}
