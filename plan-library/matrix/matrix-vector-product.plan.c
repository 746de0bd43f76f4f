/*---
summary = "Multiplies {matrix} by {vector}, into {product}."
family = "matrix"
specialises = ["map", "generate"]
uses = ["dot-product"]
---*/
int any_finish(int);

void plan(int *product, int **matrix, const int *vector, int rows, int columns) {
    for (int row = 0; row < rows; row++) {
        int total = 0;
        for (int column = 0; column < columns; column++) total += matrix[row][column] * vector[column];
        product[row] = any_finish(total);
    }
}

void variant_flat(int *product, const int *matrix, const int *vector, int rows, int columns, int stride) {
    for (int row = 0; row < rows; row++) {
        int total = 0;
        for (int column = 0; column < columns; column++) total += matrix[row * stride + column] * vector[column];
        product[row] = any_finish(total);
    }
}

void variant_by_columns(int *product, const int *matrix, const int *vector, int rows, int columns, int stride) {
    for (int row = 0; row < rows; row++) {
        int total = 0;
        for (int column = 0; column < columns; column++) total += matrix[column * stride + row] * vector[column];
        product[row] = any_finish(total);
    }
}

void example_in_the_result(double y[3], double a[3][3], const double x[3]) {
    for (int r = 0; r < 3; r++) {
        y[r] = 0;
        for (int c = 0; c < 3; c++) y[r] += x[c] * a[r][c];
    }
}

void unlike_row_totals(int *totals, int **matrix, int rows, int columns) {
    for (int row = 0; row < rows; row++) {
        int total = 0;
        for (int column = 0; column < columns; column++) total += matrix[row][column];
        totals[row] = total;
    }
}

/* Steps the row in the loop over columns, which therefore runs off the matrix. */
void bug_wrong_counter(int *product, int **matrix, const int *vector, int rows, int columns) {
    for (int row = 0; row < rows; row++) {
        int total = 0;
        for (int column = 0; column < columns; row++) total += matrix[row][column] * vector[column];
        product[row] = any_finish(total);
    }
}
