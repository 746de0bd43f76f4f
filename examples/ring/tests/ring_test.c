#include <stdio.h>

#include "../src/ring.h"

static int failures;

#define CHECK(condition) ((condition) ? 0 : (failures++, printf("FAIL line %d: %s\n", __LINE__, #condition)))

static struct ring with_one_to(int last) {
    struct ring ring = {{0}, 0, 0};
    for (int item = 1; item <= last; item++) ring_push(&ring, item);
    return ring;
}

static void pops_nothing_when_empty(void) {
    struct ring ring = with_one_to(0);
    int item;
    CHECK(!ring_pop(&ring, &item));
}

static void pops_the_oldest(void) {
    struct ring ring = with_one_to(6);
    int item;
    CHECK(ring_pop(&ring, &item) && item == 3);
    CHECK(ring_pop(&ring, &item) && item == 4);
}

static void totals_two(void) {
    struct ring ring = with_one_to(2);
    CHECK(ring_total(&ring) == 3);
}

static void totals_what_is_left(void) {
    struct ring ring = with_one_to(5);
    int item;
    ring_pop(&ring, &item);
    CHECK(ring_total(&ring) == 12);
}

static void totals_a_full_ring(void) {
    struct ring ring = with_one_to(5);
    CHECK(ring_total(&ring) == 14);
}

int main(void) {
    pops_nothing_when_empty();
    pops_the_oldest();
    totals_two();
    totals_what_is_left();
    totals_a_full_ring();
    return failures > 0;
}
