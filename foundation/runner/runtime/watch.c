/* Sums up the values that a program has at a point, or asks a question of them. src/watch.rs has the same layouts.
 *
 * It is also included in the files of a project, and so keeps to the rules of project.h.
 */
#ifndef PLANSIGHT_WATCH
#define PLANSIGHT_WATCH

struct plansight_question {
    unsigned mutant; /* the switch is set to this while the answer is yes */
    unsigned char left, right, orders;
    double constant;
};

struct plansight_seen {
    double least, most;
    unsigned long small[2];   /* a bit for each whole number below 128 */
    unsigned short orders[4]; /* below, equal and above: a bit for each of the first values that it was so against */
};

#define PLANSIGHT_ORDER(a, b) (((a) >= (b)) + ((a) > (b)))

#ifdef PLANSIGHT_RUNTIME
static __attribute__((unused))
#endif
int plansight_watch(unsigned point, int count, ...) {
    enum { plansight_max_values = 16, plansight_compared = 5 };
    struct plansight_question asked = *(struct plansight_question *)0x70000038;
    unsigned *visited = (unsigned *)0x70000080 + point;
    struct plansight_seen *seen = (struct plansight_seen *)(visited + 2);
    double values[plansight_max_values];
    int i, j;
    __builtin_va_list list;
    __builtin_va_start(list, count);
    for (i = 0; i < count; i++) values[i] = __builtin_va_arg(list, double);
    __builtin_va_end(list);

    if (asked.orders) {
        double right = asked.right < count ? values[asked.right] : asked.constant;
        int yes = asked.left < count && asked.orders >> PLANSIGHT_ORDER(values[asked.left], right) & 1;
        *(volatile unsigned *)0x70000028 = yes ? asked.mutant : 0;
        return yes;
    }
    for (i = 0; i < count; i++, seen++) {
        double value = values[i];
        if (!*visited || value < seen->least) seen->least = value;
        if (!*visited || value > seen->most) seen->most = value;
        if (value >= 0 && value < 128 && value == (int)value) seen->small[(int)value / 64] |= 1UL << (int)value % 64;
        for (j = 0; j < i && j < plansight_compared; j++) seen->orders[PLANSIGHT_ORDER(value, values[j])] |= 1 << j;
    }
    *visited = 1;
    return 0;
}
#endif
