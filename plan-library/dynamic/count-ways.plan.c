/*---
summary = "Counts in {ways} how many ways there are to make each total from {parts}."
family = "dynamic"
specialises = ["add-arrays", "recurrence"]
---*/
void plan(long *ways, const int *parts, int count, int limit) {
    for (int i = 0; i < count; i++)
        for (int total = parts[i]; total <= limit; total++) ways[total] += ways[total - parts[i]];
}

void example_coins(int *table, const int *coin, int kinds, int amount) {
    while (kinds--) {
        int value = *coin++;
        for (int rest = 0; rest + value <= amount; rest++) table[rest + value] = table[rest] + table[rest + value];
    }
}

void unlike_repeated_prefix_sums(long *ways, int count, int limit) {
    for (int i = 0; i < count; i++)
        for (int total = 1; total <= limit; total++) ways[total] += ways[total - 1];
}

/* Takes one part too many, from past the end of the list. */
void bug_past_the_end(long *ways, const int *parts, int count, int limit) {
    for (int i = 0; i <= count; i++)
        for (int total = parts[i]; total <= limit; total++) ways[total] += ways[total - parts[i]];
}
