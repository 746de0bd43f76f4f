/*---
summary = "Searches depth first: recurses into each neighbour that {seen} does not yet mark."
family = "graph"
specialises = ["tree-children"]
---*/
int any_more(void);
int any_condition(void);
int any_neighbour(void);

void plan(int vertex, const int *seen) {
    (void)vertex;
    while (any_more()) {
        int neighbour = any_neighbour();
        if (!seen[neighbour] && any_condition()) plan(neighbour, seen);
    }
}

struct edge { int to; struct edge *next; };

void example_adjacency_lists(struct edge **edges, int from, char *visited) {
    visited[from] = 1;
    for (struct edge *e = edges[from]; e; e = e->next) {
        if (visited[e->to]) continue;
        example_adjacency_lists(edges, e->to, visited);
    }
}

void unlike_tree(struct edge **edges, int from, int *depth) {
    for (struct edge *e = edges[from]; e; e = e->next) {
        depth[e->to] = depth[from] + 1;
        unlike_tree(edges, e->to, depth);
    }
}
