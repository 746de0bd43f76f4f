/*---
summary = "Works out in {table} the length of the longest subsequence that {left} and {right} share."
family = "dynamic"
specialises = ["table-from-neighbours", "recurrence"]
---*/
void plan(int **table, const char *left, int rows, const char *right, int columns) {
    for (int i = 1; i <= rows; i++)
        for (int j = 1; j <= columns; j++) {
            int above = table[i - 1][j], beside = table[i][j - 1];
            table[i][j] = left[i - 1] == right[j - 1] ? table[i - 1][j - 1] + 1 : above > beside ? above : beside;
        }
}

/* Works out in {row}, from {above}, one row of the lengths of the longest subsequences that end in {right}. */
void variant_two_rows(int *row, const int *above, char letter, const char *right, int columns) {
    for (int j = 1; j <= columns; j++)
        row[j] = letter == right[j - 1] ? above[j - 1] + 1 : above[j] > row[j - 1] ? above[j] : row[j - 1];
}

void example_branches(int len[][65], const char *a, int n, const char *b, int m) {
    for (int y = 0; y < n; y++)
        for (int x = 0; x < m; x++) {
            if (a[y] == b[x]) len[y + 1][x + 1] = 1 + len[y][x];
            else if (len[y][x + 1] >= len[y + 1][x]) len[y + 1][x + 1] = len[y][x + 1];
            else len[y + 1][x + 1] = len[y + 1][x];
        }
}

void unlike_common_substring(int **table, const char *left, int rows, const char *right, int columns) {
    for (int i = 1; i <= rows; i++)
        for (int j = 1; j <= columns; j++) table[i][j] = left[i - 1] == right[j - 1] ? table[i - 1][j - 1] + 1 : 0;
}

/* Steps the row in the loop over columns, which therefore runs off the table. */
void bug_wrong_counter(int **table, const char *left, int rows, const char *right, int columns) {
    for (int i = 1; i <= rows; i++)
        for (int j = 1; j <= columns; i++) {
            int above = table[i - 1][j], beside = table[i][j - 1];
            table[i][j] = left[i - 1] == right[j - 1] ? table[i - 1][j - 1] + 1 : above > beside ? above : beside;
        }
}
