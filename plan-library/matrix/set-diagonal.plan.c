/*---
summary = "Sets the diagonal of {matrix} to {value}."
family = "matrix"
specialises = ["for-each"]
---*/
void plan(int **matrix, int size, int value) {
    for (int i = 0; i < size; i++) matrix[i][i] = value;
}

/* Adds {value} to the diagonal of {matrix}. */
void variant_add(int **matrix, int size, int value) {
    for (int i = 0; i < size; i++) matrix[i][i] += value;
}

/* Adds {value} to the diagonal of {cells}, whose rows are {width} long. */
void variant_add_flat(int *cells, int size, int width, int value) {
    for (int i = 0; i < size; i++) cells[i * width + i] += value;
}

void example_no_distance(double d[8][8]) {
    int k = 0;
    do d[k][k] = 0;
    while (++k < 8);
}

void unlike_first_column(int **matrix, int size, int value) {
    for (int i = 0; i < size; i++) matrix[i][0] = value;
}

/* Sets one cell too many, in a row past the last. */
void bug_past_the_end(int **matrix, int size, int value) {
    for (int i = 0; i <= size; i++) matrix[i][i] = value;
}
