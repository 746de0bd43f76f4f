#include <stddef.h>

#include "roster.h"

int class_size(const struct student *roster) {
    return roster ? 1 + class_size(roster->next) : 0;
}

struct student *find_student(struct student *roster, int id) {
    while (roster != NULL && roster->id != id)
        roster = roster->next;
    return roster;
}

struct student *turn_around(struct student *roster) {
    struct student *done = NULL;
    while (roster) {
        struct student *rest = roster->next;
        roster->next = done;
        done = roster;
        roster = rest;
    }
    return done;
}
