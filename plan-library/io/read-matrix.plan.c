/*---
summary = "Reads values from the input into {cells}, row by row."
family = "io"
specialises = ["read-array"]
---*/
int printf(const char *, ...);
int scanf(const char *, ...);
void any_read(int *);

void plan(int **cells, int rows, int columns) {
    for (int row = 0; row < rows; row++)
        for (int column = 0; column < columns; column++) any_read(&cells[row][column]);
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
