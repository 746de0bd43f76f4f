#ifndef ROSTER_H
#define ROSTER_H

struct student {
    int id;
    int score;
    struct student *next;
};

int class_size(const struct student *roster);
struct student *find_student(struct student *roster, int id);
struct student *turn_around(struct student *roster);

#endif
