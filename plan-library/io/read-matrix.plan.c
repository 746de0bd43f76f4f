/*---
summary = "Reads values from the input into {cells}, row by row."
family = "io"
specialises = ["read-array"]
---*/
int printf(const char *, ...);
int scanf(const char *, ...);
void any_read(int *);
int any_read_value(void);

void plan(int **cells, int rows, int columns) {
    for (int row = 0; row < rows; row++)
        for (int column = 0; column < columns; column++) any_read(&cells[row][column]);
}

void variant_stored(int **cells, int rows, int columns) {
    for (int row = 0; row < rows; row++)
        for (int column = 0; column < columns; column++) cells[row][column] = any_read_value();
}

void example_square(double m[9][9], int n) {
    for (int r = 0; r != n; r++) {
        printf("Row %d: ", r);
        for (int c = 0; c != n; c++) scanf("%lf", m[r] + c);
    }
}

void unlike_same_row_again(int *row, int times, int columns) {
    while (times--)
        for (int column = 0; column < columns; column++) scanf("%d", &row[column]);
}

/* Steps the row in the loop over columns, which therefore runs off the matrix. */
void bug_wrong_counter(int **cells, int rows, int columns) {
    for (int row = 0; row < rows; row++)
        for (int column = 0; column < columns; row++) any_read(&cells[row][column]);
}
