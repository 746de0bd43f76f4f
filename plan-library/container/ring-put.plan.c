/*---
summary = "Puts {item} into the ring buffer {slots} at {position}, which wraps round at {capacity}."
family = "container"
---*/
void plan(int *slots, int *position, int capacity, int item) {
    slots[*position] = item;
    *position = (*position + 1) % capacity;
}

/* Moves {position} on round the ring buffer {slots}, of size {capacity}, and puts {item} there. */
void variant_step_first(int *slots, int *position, int capacity, int item) {
    *position = (*position + 1) % capacity;
    slots[*position] = item;
}

struct ring { char bytes[64]; unsigned in, out; };

int example_mask(struct ring *r, char byte) {
    unsigned after = (r->in + 1) & 63;
    if (after == r->out) return 0;
    r->bytes[r->in] = byte;
    r->in = after;
    return 1;
}

void unlike_no_wrap(struct ring *r, char byte) { r->bytes[r->in++] = byte; }

/* Never moves on, so each item overwrites the one before. */
void bug_never_moves_on(int *slots, int *position, int capacity, int item) {
    slots[*position] = item;
    *position = (*position + 0) % capacity;
}

/* Divides by the capacity where it should take the remainder, so the position stays at the start. */
void bug_divides(int *slots, int *position, int capacity, int item) {
    slots[*position] = item;
    *position = (*position + 1) / capacity;
}
