/*---
summary = "Makes {matrix} an identity matrix: ones on the diagonal, and zeros elsewhere."
family = "matrix"
specialises = ["generate"]
---*/
void plan(int **matrix, int size) {
    for (int row = 0; row < size; row++)
        for (int column = 0; column < size; column++) matrix[row][column] = row == column;
}

void example_branches(double m[4][4]) {
    for (int r = 0; r < 4; r++)
        for (int c = 0; c < 4; c++) {
            if (r != c) m[r][c] = 0;
            else m[r][c] = 1;
        }
}

void unlike_triangle(int **matrix, int size) {
    for (int row = 0; row < size; row++)
        for (int column = 0; column < size; column++) matrix[row][column] = row <= column;
}

/* Compares the row with itself, so every cell becomes 1. */
void bug_all_ones(int **matrix, int size) {
    for (int row = 0; row < size; row++)
        for (int column = 0; column < size; column++) matrix[row][column] = row == row;
}

/* Steps the row in the loop over columns, which therefore runs off the matrix. */
void bug_wrong_counter(int **matrix, int size) {
    for (int row = 0; row < size; row++)
        for (int column = 0; column < size; row++) matrix[row][column] = row == column;
}
