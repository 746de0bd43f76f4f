/* Reads lines of "id score", and reports on the class and on student 1. Build with: cc *.c -lm */
#include <stdio.h>

#include "roster.h"
#include "statistics.h"

enum { CAPACITY = 100 };

int main(void) {
    struct student students[CAPACITY], *roster = NULL;
    int scores[CAPACITY], count = 0, id, score;
    while (count < CAPACITY && scanf("%d %d", &id, &score) == 2) {
        students[count] = (struct student){id, score, roster};
        roster = &students[count];
        scores[count++] = score;
    }
    if (count == 0)
        return 1;
    roster = turn_around(roster);

    printf("students: %d\n", class_size(roster));
    printf("best: %d\n", highest(scores, count));
    printf("spread: %.2f\n", spread(scores, count));

    put_in_order(scores, count);
    struct student *first = find_student(roster, 1);
    if (first)
        printf("student 1 is number %d\n", count - position_of(scores, count, first->score));
    return 0;
}
