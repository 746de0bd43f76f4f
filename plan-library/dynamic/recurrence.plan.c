/*---
summary = "Fills {table} by a recurrence: each element comes from the one before it."
family = "dynamic"
specialises = ["map-in-place"]
---*/
int any_rule(int);

void plan(int *table, int count) {
    for (int i = 1; i < count; i++) table[i] = any_rule(table[i - 1]);
}

/* Fills {table} from the end: each element comes from the one after it. */
void variant_backwards(int *table, int count) {
    for (int i = count - 2; i >= 0; i--) table[i] = any_rule(table[i + 1]);
}

/* Fills {table} by a recurrence: each element comes from earlier ones. */
void variant_further_back(int *table, int count) {
    for (int i = 2; i < count; i++) table[i] = any_rule(table[i - 2]);
}

void example_factorials(long *p, int n) {
    for (int k = 1; k <= n; k++, p++) p[1] = p[0] * k;
}

void unlike_from_another(int *table, const int *source, int count) {
    for (int i = 1; i < count; i++) table[i] = source[i - 1] * 2;
}

/* Applies the rule to the first element too, and so reads the one before the table. */
void bug_before_the_start(int *table, int count) {
    for (int i = 0; i < count; i++) table[i] = any_rule(table[i - 1]);
}
