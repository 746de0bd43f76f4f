/*---
summary = "Sets one column of {matrix}, row by row."
family = "matrix"
alone = true
specialises = ["for-each"]
---*/
int any_value(void);

void plan(int **matrix, int rows, int column) {
    for (int row = 0; row < rows; row++) matrix[row][column] = any_value();
}

/* Sets one column of {matrix} to {value}. */
void variant_one_value(int **matrix, int rows, int column, int value) {
    for (int row = 0; row < rows; row++) matrix[row][column] = value;
}

void example_border(int cost[][8], int n) {
    while (n--) cost[n][0] = n;
}

void unlike_row(int **matrix, int columns, int row) {
    for (int column = 0; column < columns; column++) matrix[row][column] = column;
}

/* Indexes by the number of rows, so it only ever writes to a row past the last. */
void bug_same_cell(int **matrix, int rows, int column, int value) {
    for (int row = 0; row < rows; row++) matrix[rows][column] = value;
}
