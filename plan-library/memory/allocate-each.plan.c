/*---
summary = "Allocates memory for each of {items}."
family = "memory"
specialises = ["for-each", "map"]
---*/
void *any_allocation(void);
int any_condition(void);
void *malloc(unsigned long);
void free(void *);

void plan(void **items, int count) {
    for (int i = 0; i < count; i++)
        if (any_condition()) items[i] = any_allocation();
}

struct record { void *data; };

/* Allocates memory for a field of each of {items}. */
void variant_field(struct record *items, int count) {
    for (int i = 0; i < count; i++)
        if (any_condition()) items[i].data = any_allocation();
}

int example_rows(double **row, int rows, int columns) {
    while (rows--) {
        double *fresh = malloc(columns * sizeof *fresh);
        if (!fresh) return -1;
        *row++ = fresh;
    }
    return 0;
}

void unlike_scratch(int *sizes, int count) {
    for (int i = 0; i < count; i++) free(malloc(sizes[i]));
}

/* Allocates one block too many, and stores its address past the end. */
void bug_past_the_end(void **items, int count) {
    for (int i = 0; i <= count; i++)
        if (any_condition()) items[i] = any_allocation();
}

/* Starts from 1, so the first pointer is never set. */
void bug_first_left_out(void **items, int count) {
    for (int i = 1; i < count; i++)
        if (any_condition()) items[i] = any_allocation();
}
