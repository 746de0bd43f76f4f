/*---
summary = "Takes the item at {position} from the ring buffer {slots}, and moves on, wrapping round at {capacity}."
family = "container"
---*/
void any_use(int);

void plan(const int *slots, int *position, int capacity) {
    int at = *position;
    *position = (at + 1) % capacity;
    any_use(slots[at]);
}

/* Takes the item at {position} from the ring buffer {slots}, and moves on, going back to the start at {capacity}. */
void variant_wraps_by_a_test(const int *slots, int *position, int capacity) {
    int at = *position;
    *position = at + 1 == capacity ? 0 : at + 1;
    any_use(slots[at]);
}

struct ring { char bytes[64]; unsigned in, out; };

int example_mask(struct ring *r) {
    if (r->in == r->out) return -1;
    char byte = r->bytes[r->out];
    r->out = (r->out + 1) & 63;
    return byte;
}

void unlike_skips(struct ring *r) { r->out = (r->out + 1) & 63; }

/* Never moves on, so every call takes the same item. */
void bug_never_moves_on(const int *slots, int *position, int capacity) {
    int at = *position;
    *position = (at + 0) % capacity;
    any_use(slots[at]);
}

/* Divides by the capacity where it should take the remainder, so the position stays at the start. */
void bug_divides(const int *slots, int *position, int capacity) {
    int at = *position;
    *position = (at + 1) / capacity;
    any_use(slots[at]);
}
