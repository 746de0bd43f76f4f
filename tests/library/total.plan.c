/*---
summary = "Adds up {items} into {total}."
family = "reduce"
shapes = { items = "array[count]" }
---*/
int plan(const int *items, int count) {
    int total = 0;
    for (int i = 0; i < count; i++)
        total += items[i];
    return total;
}

int example_while(const int *v, int n) {
    int s = 0, k = 0;
    while (k < n) {
        s = v[k] + s;
        k++;
    }
    return s;
}

int unlike_product(const int *items, int count) {
    int total = 1;
    for (int i = 0; i < count; i++)
        total *= items[i];
    return total;
}
