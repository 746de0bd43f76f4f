/*---
summary = "Adds {amount} to each element of {items}."
family = "array"
constants = ["amount != 0"]
specialises = ["map-in-place"]
---*/
void plan(int *items, int count, int amount) {
    for (int i = 0; i < count; i++) items[i] += amount;
}

void example_centre(double *p, int n, double mean) {
    while (n--) *p++ -= mean;
}

void unlike_ramp(int *items, int count) {
    for (int i = 0; i < count; i++) items[i] += i;
}
