/*---
summary = "Relaxes edges: lowers an entry of {distance} wherever the way through another vertex is shorter."
family = "graph"
specialises = ["for-each", "minimum"]
---*/
int any_more(void);
int any_condition(void);
int any_target(void);
int any_source(void);
int any_weight(void);

void plan(int *distance, int from) {
    while (any_more()) {
        int to = any_target(), through = distance[from] + any_weight();
        if (through < distance[to] && any_condition()) distance[to] = through;
    }
}

void variant_tested_apart(int *distance, int from) {
    while (any_more()) {
        int to = any_target(), through = distance[from] + any_weight();
        if (!any_condition()) continue;
        if (through < distance[to]) distance[to] = through;
    }
}

/* Relaxes each edge of a list: lowers an entry of {distance} wherever the edge gives a shorter way. */
void variant_edge_list(int *distance) {
    while (any_more()) {
        int to = any_target(), through = distance[any_source()] + any_weight();
        if (through < distance[to] && any_condition()) distance[to] = through;
    }
}

void example_matrix(int cost[][8], int *best, const int *done, int u) {
    for (int v = 0; v < 8; v++) {
        if (done[v] || !cost[u][v]) continue;
        if (best[v] > cost[u][v] + best[u]) best[v] = cost[u][v] + best[u];
    }
}

void unlike_caps(int *a, const int *limit, int n) {
    for (int i = 0; i < n; i++)
        if (limit[i] < a[i]) a[i] = limit[i];
}

/* Counts down from the first vertex, so it reads and writes before the tables. */
void bug_runs_backwards(int cost[][8], int *best, const int *done, int u) {
    for (int v = 0; v < 8; v--) {
        if (done[v] || !cost[u][v]) continue;
        if (best[v] > cost[u][v] + best[u]) best[v] = cost[u][v] + best[u];
    }
}
