/*---
summary = "Inserts {item} into {items}, keeping them in order: those beyond it move up by one place."
family = "sort"
either_order = true
specialises = ["shift-up"]
---*/
int any_order(int, int);

void plan(int *items, int count, int item) {
    int i = count;
    for (; i > 0 && items[i - 1] > item; i--) items[i] = items[i - 1];
    items[i] = item;
}

void variant_any_order(int *items, int count, int item) {
    int i = count;
    for (; i > 0 && any_order(items[i - 1], item); i--) items[i] = items[i - 1];
    items[i] = item;
}

void example_best_scores(float *top, int n, float score) {
    int k;
    for (k = n - 2; k >= 0 && score > top[k]; k--) top[k + 1] = top[k];
    top[k + 1] = score;
}

void unlike_at_a_place(int *items, int count, int place, int item) {
    for (int i = count; i > place; i--) items[i] = items[i - 1];
    items[place] = item;
}
