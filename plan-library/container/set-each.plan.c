/*---
summary = "Sets something in each of {items}, with {any_call_set_only}."
family = "container"
specialises = ["for-each", "try-each"]
calls = { any_call_set_only = ["=set", "setbit"], any_call_clear_only = ["=clear", "=reset", "=erase", "=unset"] }
alone = true
shapes = { items = "sequence[count]" }
---*/
void any_call_set_only(int);
void any_call_clear_only(int);
void grid_set_cell(void *, int, int, char);
int cell_is_set(void *, int);

void plan(const int *items, int count) {
    for (int i = 0; i < count; i++) any_call_set_only(items[i]);
}

/* Sets each place of a range, with {any_call_set_only}. */
void variant_by_place(int count) {
    for (int i = 0; i < count; i++) any_call_set_only(i);
}

/* Clears each place of a range, with {any_call_clear_only}. */
void variant_clear(int count) {
    for (int i = 0; i < count; i++) any_call_clear_only(i);
}

void example_rule(void *grid, int from, int to, int row) {
    while (to-- > from) grid_set_cell(grid, to, row, '-');
}

void unlike_one_place(void *grid, int count) {
    for (int i = 0; i < count; i++) grid_set_cell(grid, 0, 0, 'x');
}

int unlike_asking(void *grid, int count) {
    for (int i = 0; i < count; i++)
        if (cell_is_set(grid, i)) return 0;
    return 1;
}

/* Starts from 1, so the first item keeps its old setting. */
void bug_first_left_out(const int *items, int count) {
    for (int i = 1; i < count; i++) any_call_set_only(items[i]);
}
