/*---
summary = "Multiplies {grown} by {factor} until it reaches {needed}."
family = "memory"
constants = ["factor > 1"]
specialises = ["product-factorial"]
alone = true
---*/
int any_more(void);

int plan(int size, int needed, int factor) {
    int grown = size;
    while (grown < needed && any_more()) grown *= factor;
    return grown;
}

struct buffer { unsigned long used, room; };

unsigned long example_shift(const struct buffer *b, unsigned long extra) {
    unsigned long room = b->room;
    for (;;) {
        if (room >= b->used + extra) return room;
        room <<= 1;
    }
}

int unlike_power(int size, int times) {
    while (times--) size *= 2;
    return size;
}

/* Divides where it should multiply, so the size never gets there. */
int bug_shrinks(int size, int needed, int factor) {
    int grown = size;
    while (grown < needed && any_more()) grown /= factor;
    return grown;
}

/* Never starts from the present size, so it multiplies whatever was in memory. */
int bug_not_initialised(int size, int needed, int factor) {
    int grown;
    while (grown < needed && any_more()) grown *= factor;
    return grown;
}
