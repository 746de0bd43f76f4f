/*---
summary = "Sets each place of a range, with {any_call_set_only}."
family = "container"
specialises = ["for-each", "try-each"]
calls = { any_call_set_only = ["=set", "setbit", "=fill"], any_call_clear_only = ["=clear", "=reset", "=erase", "=unset"] }
alone = true
needs = ["count"]
---*/
void any_call_set_only(int);
void any_call_clear_only(int);
void grid_set_cell(void *, int, int, char);

void plan(int count) {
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
