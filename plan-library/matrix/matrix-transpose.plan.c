/*---
summary = "Transposes {source} into {target}."
family = "matrix"
distinctive = true
shapes = { source = "matrix[rows][columns]", target = "matrix[columns][rows]", square = "matrix[rows][rows]" }
specialises = ["strided-copy", "set-column", "map", "swap-ranges", "print-each"]
---*/
void any_print(int);

void plan(int **target, int **source, int rows, int columns) {
    for (int i = 0; i < rows; i++)
        for (int j = 0; j < columns; j++) target[j][i] = source[i][j];
}

/* Transposes {source} into {target}. */
void variant_by_target_rows(int **target, int **source, int rows, int columns) {
    for (int j = 0; j < columns; j++)
        for (int i = 0; i < rows; i++) target[j][i] = source[i][j];
}

/* Transposes {flat_source} into {flat_target}. */
void variant_flat(int *flat_target, const int *flat_source, int rows, int columns) {
    for (int i = 0; i < rows; i++)
        for (int j = 0; j < columns; j++) flat_target[j * rows + i] = flat_source[i * columns + j];
}

/* Transposes {flat_source} into {flat_target}. */
void variant_flat_by_target_rows(int *flat_target, const int *flat_source, int rows, int columns) {
    for (int j = 0; j < columns; j++)
        for (int i = 0; i < rows; i++) flat_target[j * rows + i] = flat_source[i * columns + j];
}

/* Transposes {square} in place. */
void variant_in_place(int **square, int rows) {
    for (int i = 0; i < rows; i++)
        for (int j = 0; j < i; j++) {
            int kept = square[i][j];
            square[i][j] = square[j][i];
            square[j][i] = kept;
        }
}

/* Prints the transpose of {source}: its columns, one to a line. */
void variant_printed(int **source, int rows, int columns) {
    for (int j = 0; j < columns; j++)
        for (int i = 0; i < rows; i++) any_print(source[i][j]);
}

void example_upper_triangle(float m[4][4]) {
    for (int r = 0; r < 4; r++)
        for (int c = r + 1; c < 4; c++) {
            float t = m[c][r];
            m[c][r] = m[r][c];
            m[r][c] = t;
        }
}

void unlike_copy(int **target, int **source, int rows, int columns) {
    for (int i = 0; i < rows; i++)
        for (int j = 0; j < columns; j++) target[i][j] = source[i][j];
}

/* Steps the row in the loop over columns, which therefore runs off the matrix. */
void bug_wrong_counter(int **target, int **source, int rows, int columns) {
    for (int i = 0; i < rows; i++)
        for (int j = 0; j < columns; i++) target[j][i] = source[i][j];
}
