/*---
summary = "Prints {cells} row by row."
family = "io"
specialises = ["print-each"]
---*/
int printf(const char *, ...);
int putchar(int);
void any_print(int);

void plan(int **cells, int rows, int columns) {
    for (int row = 0; row < rows; row++)
        for (int column = 0; column < columns; column++) any_print(cells[row][column]);
}

void variant_flat(const int *cells, int rows, int columns) {
    for (int row = 0; row < rows; row++)
        for (int column = 0; column < columns; column++) any_print(cells[row * columns + column]);
}

void example_grid(char board[8][8]) {
    for (int y = 7; y >= 0; y--) {
        for (int x = 0; x != 8; x++) putchar(board[y][x]);
        putchar('\n');
    }
}

void unlike_same_row_again(const int *row, int times, int columns) {
    while (times--)
        for (int column = 0; column < columns; column++) printf("%d", row[column]);
}

/* Steps the row in the loop over columns, which therefore runs off the matrix. */
void bug_wrong_counter(int **cells, int rows, int columns) {
    for (int row = 0; row < rows; row++)
        for (int column = 0; column < columns; row++) any_print(cells[row][column]);
}
