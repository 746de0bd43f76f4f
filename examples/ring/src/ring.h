/* A queue of the last few numbers. */
#ifndef RING_H
#define RING_H

#define RING_SIZE 4

struct ring {
    int items[RING_SIZE];
    int first, count;
};

/* When the ring is full, its oldest number makes room. */
void ring_push(struct ring *ring, int item);
/* Gives 0 if the ring is empty. */
int ring_pop(struct ring *ring, int *item);
int ring_total(const struct ring *ring);

#endif
