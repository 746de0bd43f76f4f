/*---
summary = "Picks out the bits that are set in {mask}, and acts on each."
family = "bits"
specialises = ["digit-loop"]
mainly = true
---*/
int any_more(void);
void handle(int);
int any_test(void);
void any_call(void);
void any_use(unsigned);

void plan(unsigned mask, int width) {
    for (int place = 0; place < width; place++)
        if ((mask & 1u << place) && any_test()) any_call();
}

void variant_shifted_down(unsigned mask, int width) {
    for (int place = 0; place < width; place++)
        if ((mask >> place & 1) && any_test()) any_call();
}

void variant_consumed(unsigned mask) {
    for (; any_more(); mask >>= 1)
        if ((mask & 1) && any_test()) any_call();
}

/* Takes the set bits of {mask} from the lowest up, clearing each and acting on it. */
void variant_clearing_the_lowest(unsigned mask) {
    for (; any_more(); mask &= mask - 1) any_call();
}

void example_skipping(unsigned long pending) {
    int n = 64;
    while (n--) {
        if (!(pending & (1UL << n))) continue;
        handle(n);
    }
}

void unlike_clear_bits(unsigned mask) {
    for (int place = 0; place < 32; place++)
        if (!(mask & 1u << place)) handle(place);
}

/* Counts down from bit 0, so it shifts by negative amounts and never reaches the other bits. */
void bug_runs_backwards(unsigned mask, int width) {
    for (int place = 0; place < width; place--)
        if ((mask & 1u << place) && any_test()) any_call();
}
