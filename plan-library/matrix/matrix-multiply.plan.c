/*---
summary = "Multiplies the matrices {left} and {right} into {product}."
family = "matrix"
distinctive = true
shapes = { left = "matrix[rows][inner]", right = "matrix[inner][columns]", product = "matrix[rows][columns]", flat_left = "array[rows * inner]", flat_right = "array[inner * columns]", flat_product = "array[rows * columns]" }
specialises = ["dot-product", "matrix-vector-product", "add-multiple", "map"]
---*/
void any_print(int);

void plan(int **product, int **left, int **right, int rows, int inner, int columns) {
    for (int i = 0; i < rows; i++)
        for (int j = 0; j < columns; j++) {
            int total = 0;
            for (int k = 0; k < inner; k++) total += left[i][k] * right[k][j];
            product[i][j] = total;
        }
}

/* Multiplies the matrices {left} and {right} into {product}, a row at a time. */
void variant_by_rows(int **product, int **left, int **right, int rows, int inner, int columns) {
    for (int i = 0; i < rows; i++)
        for (int k = 0; k < inner; k++)
            for (int j = 0; j < columns; j++) product[i][j] += left[i][k] * right[k][j];
}

/* Multiplies the matrices {flat_left} and {flat_right} into {flat_product}. */
void variant_flat(int *flat_product, const int *flat_left, const int *flat_right, int rows, int inner, int columns) {
    for (int i = 0; i < rows; i++)
        for (int j = 0; j < columns; j++) {
            int total = 0;
            for (int k = 0; k < inner; k++) total += flat_left[i * inner + k] * flat_right[k * columns + j];
            flat_product[i * columns + j] = total;
        }
}

/* Multiplies the matrices {left} and {right}, printing each cell of the product. */
void variant_printed(int **left, int **right, int rows, int inner, int columns) {
    for (int i = 0; i < rows; i++)
        for (int j = 0; j < columns; j++) {
            int total = 0;
            for (int k = 0; k < inner; k++) total += left[i][k] * right[k][j];
            any_print(total);
        }
}

void example_in_place(double c[3][3], double a[3][3], double b[3][3]) {
    for (int r = 0; r < 3; r++)
        for (int s = 0; s < 3; s++) {
            c[r][s] = 0;
            for (int t = 0; t < 3; t++) c[r][s] += b[t][s] * a[r][t];
        }
}

void unlike_element_by_element(int **product, int **left, int **right, int rows, int columns) {
    for (int i = 0; i < rows; i++)
        for (int j = 0; j < columns; j++) product[i][j] = left[i][j] * right[i][j];
}

/* Assigns where it should add, so each cell gets only the last product. */
void bug_keeps_the_last_product(int **product, int **left, int **right, int rows, int inner, int columns) {
    for (int i = 0; i < rows; i++)
        for (int j = 0; j < columns; j++) {
            int total = 0;
            for (int k = 0; k < inner; k++) total = left[i][k] * right[k][j];
            product[i][j] = total;
        }
}

/* Never sets a cell's total to 0, so it starts from whatever was in memory. */
void bug_not_initialised(int **product, int **left, int **right, int rows, int inner, int columns) {
    for (int i = 0; i < rows; i++)
        for (int j = 0; j < columns; j++) {
            int total;
            for (int k = 0; k < inner; k++) total += left[i][k] * right[k][j];
            product[i][j] = total;
        }
}
