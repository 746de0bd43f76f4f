/*---
summary = "Eliminates a column of {matrix}, subtracting from each row a multiple of the pivot row."
family = "matrix"
uses = ["add-multiple"]
---*/
void plan(double **matrix, int size, int pivot) {
    for (int row = pivot + 1; row < size; row++) {
        double factor = matrix[row][pivot] / matrix[pivot][pivot];
        for (int column = 0; column < size; column++) matrix[row][column] -= factor * matrix[pivot][column];
    }
}

void example_whole_elimination(float a[5][6]) {
    for (int p = 0; p < 5; p++)
        for (int r = p + 1; r < 5; r++) {
            float ratio = a[r][p] / a[p][p];
            for (int c = 0; c <= 5; c++) a[r][c] = a[r][c] - a[p][c] * ratio;
        }
}

void unlike_normalise_rows(double **matrix, int size) {
    for (int row = 0; row < size; row++) {
        double first = matrix[row][0];
        for (int column = 0; column < size; column++) matrix[row][column] /= first;
    }
}

/* Steps the row in the loop over columns, which therefore runs off the matrix. */
void bug_wrong_counter(double **matrix, int size, int pivot) {
    for (int row = pivot + 1; row < size; row++) {
        double factor = matrix[row][pivot] / matrix[pivot][pivot];
        for (int column = 0; column < size; row++) matrix[row][column] -= factor * matrix[pivot][column];
    }
}
