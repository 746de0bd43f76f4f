/*---
summary = "Follows {parent} from {member} to the root of its set."
family = "graph"
specialises = ["linear-search", "index-chain"]
---*/
int plan(const int *parent, int member) {
    while (parent[member] != member) member = parent[member];
    return member;
}

/* Follows {parent} from {member} to the root of its set, halving the path on the way. */
int variant_halving(int *parent, int member) {
    while (parent[member] != member) {
        parent[member] = parent[parent[member]];
        member = parent[member];
    }
    return member;
}

/* Finds the root of the set of {member}, and points all of the path in {parent} straight at it. */
int variant_compressing(int *parent, int member) {
    if (parent[member] != member) parent[member] = variant_compressing(parent, parent[member]);
    return parent[member];
}

struct sets { int *up; };

int example_temporary(const struct sets *s, int x) {
    for (;;) {
        int above = s->up[x];
        if (above == x) return x;
        x = above;
    }
}

int unlike_fixed_point_scan(const int *a, int i) {
    while (a[i] != i) i++;
    return i;
}

/* Compares the member with itself, so every member is taken for a root. */
int bug_with_itself_too(const struct sets *s, int x) {
    for (;;) {
        int above = s->up[x];
        if (x == x) return x;
        x = above;
    }
}
