#include "ring.h"

void ring_push(struct ring *ring, int item) {
    ring->items[(ring->first + ring->count) % RING_SIZE] = item;
    if (ring->count < RING_SIZE)
        ring->count++;
    else
        ring->first = (ring->first + 1) % RING_SIZE;
}

int ring_pop(struct ring *ring, int *item) {
    if (ring->count == 0) return 0;
    *item = ring->items[ring->first];
    ring->first = (ring->first + 1) % RING_SIZE;
    ring->count--;
    return 1;
}

int ring_total(const struct ring *ring) {
    int i, total = 0;
    for (i = 0; i < ring->count; i++)
        total += ring->items[(ring->first - i + RING_SIZE) % RING_SIZE];
    return total;
}
