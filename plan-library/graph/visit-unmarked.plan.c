/*---
summary = "Marks in {seen} each neighbour that is not yet marked, and puts it on {pending} to be visited."
family = "graph"
specialises = ["for-each", "filter"]
---*/
int any_more(void);
int any_condition(void);
int any_neighbour(void);

int plan(int *seen, int *pending, int count) {
    while (any_more()) {
        int neighbour = any_neighbour();
        if (!seen[neighbour] && any_condition()) {
            seen[neighbour] = 1;
            pending[count++] = neighbour;
        }
    }
    return count;
}

int example_breadth_first(int edge[][8], int start) {
    int queue[8], visited[8] = {0}, front = 0, back = 0;
    queue[back++] = start;
    visited[start] = 1;
    while (front < back) {
        int u = queue[front++];
        for (int v = 0; v < 8; v++) {
            if (!edge[u][v] || visited[v]) continue;
            queue[back] = v;
            back++;
            visited[v] = 1;
        }
    }
    return back;
}

int unlike_never_marks(const int *seen, int *out, int n) {
    int used = 0;
    for (int v = 0; v < n; v++)
        if (!seen[v]) out[used++] = v;
    return used;
}

/* Looks at a neighbour past the last vertex. */
int bug_past_the_end(int edge[][8], int start) {
    int queue[8], visited[8] = {0}, front = 0, back = 0;
    queue[back++] = start;
    visited[start] = 1;
    while (front < back) {
        int u = queue[front++];
        for (int v = 0; v <= 8; v++) {
            if (!edge[u][v] || visited[v]) continue;
            queue[back] = v;
            back++;
            visited[v] = 1;
        }
    }
    return back;
}

/* Never sets the end of the queue to 0, so vertices are stored at an unknown place. */
int bug_back_not_initialised(int edge[][8], int start) {
    int queue[8], visited[8] = {0}, front = 0, back;
    queue[back++] = start;
    visited[start] = 1;
    while (front < back) {
        int u = queue[front++];
        for (int v = 0; v < 8; v++) {
            if (!edge[u][v] || visited[v]) continue;
            queue[back] = v;
            back++;
            visited[v] = 1;
        }
    }
    return back;
}
