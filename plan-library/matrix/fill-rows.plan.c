/*---
summary = "Works out several columns of {matrix}, a row at a time."
family = "matrix"
specialises = ["set-column"]
---*/
int any_value(void);
int any_other_value(void);

void plan(int **matrix, int rows, int c, int d) {
    for (int row = 0; row < rows; row++) {
        matrix[row][c] = any_value();
        matrix[row][d] = any_other_value();
    }
}

void example_butterflies(int **out, const int *in, int n) {
    for (int r = 0; r < n; r++, in += 2) {
        int *line = out[r];
        line[0] = in[0] + in[1];
        line[1] = in[0] - in[1];
    }
}

void unlike_one_column(int **matrix, int rows) {
    for (int row = 0; row < rows; row++) matrix[row][0] = row;
}

/* Counts down from the first row, so it writes before the matrix. */
void bug_runs_backwards(int **matrix, int rows, int c, int d) {
    for (int row = 0; row < rows; row--) {
        matrix[row][c] = any_value();
        matrix[row][d] = any_other_value();
    }
}
