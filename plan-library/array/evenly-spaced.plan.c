/*---
summary = "Fills {target} with values or addresses that are {stride} apart."
family = "array"
constants = ["stride != 1", "stride != 0"]
specialises = ["generate"]
---*/
void plan(int *target, int count, int first, int stride) {
    for (int i = 0; i < count; i++) target[i] = first + i * stride;
}

void example_row_pointers(float **rows, float *cells, int height, int width) {
    while (height--) {
        *rows++ = cells;
        cells += width;
    }
}

void unlike_squares(int *target, int count) {
    for (int i = 0; i < count; i++) target[i] = i * i;
}

/* Stores the end point too, for which the array has no room. */
void bug_past_the_end(int *target, int count, int first, int stride) {
    for (int i = 0; i <= count; i++) target[i] = first + i * stride;
}
