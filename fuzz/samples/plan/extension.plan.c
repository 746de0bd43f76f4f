/*---
extends = true
shapes = { items = "array[count]" }
requires = ["count >= 1"]
---*/
/* Adds {items} up backwards. */
int variant_backwards(const int *items, int count) {
    int total = 0;
    while (count--) total += items[count];
    return total;
}
