/*---
summary = "Fills the table {table} by dynamic programming: each cell comes from the row before."
family = "dynamic"
specialises = ["recurrence", "combine", "add-arrays", "prefix-sum"]
---*/
int any_rule(int);
int any_rule_of_two(int, int);

void plan(int **table, int rows, int columns) {
    for (int row = 1; row < rows; row++)
        for (int column = 1; column < columns; column++) table[row][column] = any_rule(table[row - 1][column]);
}

/* Fills the table {table} by dynamic programming: each cell comes from those above and beside it. */
void variant_above_and_beside(int **table, int rows, int columns) {
    for (int row = 1; row < rows; row++)
        for (int column = 1; column < columns; column++)
            table[row][column] = any_rule_of_two(table[row - 1][column], table[row][column - 1]);
}

void example_paths(long ways[9][9]) {
    for (int y = 0; y < 8; y++)
        for (int x = 0; x < 8; x++) ways[y + 1][x + 1] = ways[y + 1][x] + ways[y][x + 1];
}

void unlike_from_another(int **table, int **source, int rows, int columns) {
    for (int row = 1; row < rows; row++)
        for (int column = 1; column < columns; column++) table[row][column] = source[row - 1][column] * 2;
}

/* Steps the row in the loop over columns, which therefore runs off the table. */
void bug_wrong_counter(int **table, int rows, int columns) {
    for (int row = 1; row < rows; row++)
        for (int column = 1; column < columns; row++) table[row][column] = any_rule(table[row - 1][column]);
}
