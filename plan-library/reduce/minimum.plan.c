/*---
summary = "Finds the smallest of {items}, leaving it in {best}."
family = "reduce"
shapes = { items = "sequence[count]", values = "array[count]", candidates = "sequence[count]" }
requires = ["count >= 1", "distinct(values)"]
---*/
int any_test(void);
int any_score(void);

int plan(const int *items, int count) {
    int best = items[0];
    for (int i = 1; i < count; i++)
        if (items[i] < best) best = items[i];
    return best;
}

/* Finds where the smallest of {values} is, leaving the place in {best}. */
int variant_by_index(const int *values, int count) {
    int best = 0;
    for (int i = 1; i < count; i++)
        if (values[i] < values[best] && any_test()) best = i;
    return best;
}

/* Finds where the smallest of {values} is, leaving the place in {best}. */
int variant_by_index_of_all(const int *values, int count) {
    int best = 0;
    for (int i = 1; i < count; i++)
        if (values[i] < values[best]) best = i;
    return best;
}

struct record { int key; struct record *next; };

/* Finds which of {records} has the smallest key, leaving the place in {best}. */
int variant_by_key(const struct record *records, int count) {
    int best = 0;
    for (int i = 1; i < count; i++)
        if (records[i].key < records[best].key && any_test()) best = i;
    return best;
}

/* Finds the node with the smallest key, leaving it in {best}. */
const struct record *variant_node(const struct record *head) {
    const struct record *best = head;
    for (const struct record *node = head; any_test(); node = node->next)
        if (node->key < best->key && any_test()) best = node;
    return best;
}

/* Keeps in {best} the smallest value that the loop comes across. */
int variant_of_scores(int count) {
    int best = 0;
    for (int i = 0; i < count; i++) {
        int score = any_score();
        if (any_test() && score < best) best = score;
    }
    return best;
}

/* Finds which of {candidates} has the smallest key, leaving it in {best}. */
const struct record *variant_record(struct record **candidates, int count, const struct record *best) {
    for (int i = 0; i < count; i++)
        if (candidates[i]->key < best->key && any_test()) best = candidates[i];
    return best;
}

#define SMALLER(a, b) ((a) <= (b) ? (a) : (b))

double example_macro(const double *p, const double *end) {
    double m = *p;
    while (++p != end) m = SMALLER(m, *p);
    return m;
}

int example_first_round_starts(const int *a, int n) {
    int m = 0;
    for (int i = 0; i < n; i++)
        if (i == 0 || m > a[i]) m = a[i];
    return m;
}

int unlike_last_fall(const int *items, int count) {
    int best = items[0];
    for (int i = 1; i < count; i++)
        if (items[i] < items[i - 1]) best = items[i];
    return best;
}

/* Starts from 0, so it is wrong when every element is positive. */
int bug_zero_start(const int *items, int count) {
    int best = 0;
    for (int i = 0; i < count; i++)
        if (items[i] < best) best = items[i];
    return best;
}
