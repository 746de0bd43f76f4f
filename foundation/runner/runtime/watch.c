/* Sums up the values that a program has at a point, or asks a question of them. src/watch.rs has the same layouts. */
#include <stdarg.h>

struct question {
    unsigned mutant; /* the switch is set to this while the answer is yes */
    unsigned char left, right, outcomes;
    double constant;
};

struct seen {
    double least, most;
    unsigned long small[2];   /* a bit for each whole number below 128 */
    unsigned short orders[4]; /* below, equal and above: a bit for each of the first values that it was so against */
};

#define SWITCH (*(volatile unsigned *)0x70000028)
#define QUESTION ((struct question *)0x70000038)
#define COUNTERS ((unsigned *)0x70000080)
#define MAX_VALUES 16
#define COMPARED 5

static int order(double a, double b) { return (a >= b) + (a > b); }

int plansight_watch(unsigned point, int count, ...) {
    double values[MAX_VALUES];
    va_list list;
    va_start(list, count);
    for (int i = 0; i < count; i++) values[i] = va_arg(list, double);
    va_end(list);

    struct question asked = *QUESTION;
    if (asked.outcomes) {
        double right = asked.right < count ? values[asked.right] : asked.constant;
        int yes = asked.left < count && asked.outcomes >> order(values[asked.left], right) & 1;
        SWITCH = yes ? asked.mutant : 0;
        return yes;
    }
    int is_first = !COUNTERS[point];
    COUNTERS[point] = 1;
    struct seen *seen = (struct seen *)&COUNTERS[point + 2];
    for (int i = 0; i < count; i++, seen++) {
        double value = values[i];
        if (is_first || value < seen->least) seen->least = value;
        if (is_first || value > seen->most) seen->most = value;
        if (value >= 0 && value < 128 && value == (int)value) seen->small[(int)value / 64] |= 1UL << (int)value % 64;
        for (int j = 0; j < i && j < COMPARED; j++) seen->orders[order(value, values[j])] |= 1 << j;
    }
    return 0;
}
