/*---
summary = "Finds the shortest paths between all pairs in {distance}, letting them pass through each vertex in turn."
family = "graph"
specialises = ["relax-edges"]
---*/
int any_condition(void);

void plan(int **distance, int count) {
    for (int via = 0; via < count; via++)
        for (int from = 0; from < count; from++)
            for (int to = 0; to < count; to++)
                if (distance[from][via] + distance[via][to] < distance[from][to] && any_condition())
                    distance[from][to] = distance[from][via] + distance[via][to];
}

void variant_tested_apart(int **distance, int count) {
    for (int via = 0; via < count; via++)
        for (int from = 0; from < count; from++)
            for (int to = 0; to < count; to++) {
                if (!any_condition()) continue;
                int through = distance[from][via] + distance[via][to];
                if (through < distance[from][to]) distance[from][to] = through;
            }
}

/* Works out the transitive closure of {reaches}, letting paths pass through each vertex in turn. */
void variant_closure(int **reaches, int count) {
    for (int via = 0; via < count; via++)
        for (int from = 0; from < count; from++)
            for (int to = 0; to < count; to++)
                if (reaches[from][via] && reaches[via][to]) reaches[from][to] = 1;
}

void example_with_infinity(int d[][16], int n) {
    for (int k = 0; k < n; ++k)
        for (int i = 0; i < n; ++i)
            for (int j = 0; j < n; ++j) {
                if (d[i][k] == 9999 || d[k][j] == 9999) continue;
                int sum = d[k][j] + d[i][k];
                if (d[i][j] > sum) d[i][j] = sum;
            }
}

void unlike_product(int c[][16], int a[][16], int n) {
    for (int k = 0; k < n; ++k)
        for (int i = 0; i < n; ++i)
            for (int j = 0; j < n; ++j) c[i][j] += a[i][k] * a[k][j];
}

/* Steps the source in the loop over destinations, which therefore runs off the table. */
void bug_wrong_counter(int **distance, int count) {
    for (int via = 0; via < count; via++)
        for (int from = 0; from < count; from++)
            for (int to = 0; to < count; from++)
                if (distance[from][via] + distance[via][to] < distance[from][to] && any_condition())
                    distance[from][to] = distance[from][via] + distance[via][to];
}
