/*---
summary = "Follows the chain of indices in {links}, from {start}."
family = "graph"
specialises = ["for-each"]
constants = ["links != 0"]
---*/
int any_more(void);

int plan(const int *links, int start) {
    int at = start;
    while (any_more()) at = links[at];
    return at;
}

struct slot { int next; };

/* Follows a chain of indices through the records of {links}, from {start}. */
int variant_records(const struct slot *links, int start) {
    int at = start;
    while (any_more()) at = links[at].next;
    return at;
}

void show(int);

void example_path_back(const int *came_from, int goal) {
    for (int v = goal; v >= 0; v = came_from[v]) show(v);
}

void unlike_in_order(const int *a, int n) {
    for (int i = 0; i < n; i++) show(a[i]);
}

/* Always follows the link of the start, so it never gets further than one step. */
void bug_never_moves_on(const int *came_from, int goal) {
    for (int v = goal; v >= 0; v = came_from[goal]) show(v);
}
