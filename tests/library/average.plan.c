/*---
summary = "Averages {items}."
family = "reduce"
shapes = { items = "array[count]" }
requires = ["count >= 1"]
uses = ["total"]
---*/
double plan(const int *items, int count) {
    double total = 0;
    for (int i = 0; i < count; i++)
        total += items[i];
    return total / count;
}
