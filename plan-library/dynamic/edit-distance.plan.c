/*---
summary = "Works out in {table} the edit distance between two sequences, from the cheapest of three edits at each cell."
family = "dynamic"
specialises = ["table-from-neighbours"]
---*/
#define LEAST(a, b) ((a) < (b) ? (a) : (b))
int any_cost(void);

void plan(int **table, int rows, int columns) {
    for (int i = 1; i <= rows; i++)
        for (int j = 1; j <= columns; j++) {
            int replace = table[i - 1][j - 1] + any_cost();
            table[i][j] = LEAST(LEAST(table[i - 1][j] + 1, table[i][j - 1] + 1), replace);
        }
}

/* Works out in {table} the edit distance between {left} and {right}. */
void variant_match_first(int **table, const char *left, int rows, const char *right, int columns) {
    for (int i = 1; i <= rows; i++)
        for (int j = 1; j <= columns; j++) {
            int cheapest = LEAST(LEAST(table[i - 1][j], table[i][j - 1]), table[i - 1][j - 1]);
            table[i][j] = left[i - 1] == right[j - 1] ? table[i - 1][j - 1] : cheapest + 1;
        }
}

void example_stepwise(int d[][33], const char *a, int n, const char *b, int m) {
    for (int y = 0; y < n; y++)
        for (int x = 0; x < m; x++) {
            int best = d[y][x] + (a[y] != b[x]);
            if (d[y][x + 1] + 1 < best) best = d[y][x + 1] + 1;
            if (d[y + 1][x] + 1 < best) best = d[y + 1][x] + 1;
            d[y + 1][x + 1] = best;
        }
}

void unlike_cheapest_path(int **table, int **cost, int rows, int columns) {
    for (int i = 1; i <= rows; i++)
        for (int j = 1; j <= columns; j++) table[i][j] = cost[i][j] + LEAST(table[i - 1][j], table[i][j - 1]);
}

/* Steps the row in the loop over columns, which therefore runs off the table. */
void bug_wrong_counter(int **table, const char *left, int rows, const char *right, int columns) {
    for (int i = 1; i <= rows; i++)
        for (int j = 1; j <= columns; i++) {
            int cheapest = LEAST(LEAST(table[i - 1][j], table[i][j - 1]), table[i - 1][j - 1]);
            table[i][j] = left[i - 1] == right[j - 1] ? table[i - 1][j - 1] : cheapest + 1;
        }
}
