/*---
summary = "Works out in {best} the most that fits each capacity, taking or leaving an item of size {weight}."
family = "dynamic"
specialises = ["map-in-place", "elementwise-extreme", "table-from-neighbours", "update-some"]
---*/
#define MOST(a, b) ((a) > (b) ? (a) : (b))

void plan(int *best, const int *weights, const int *values, int count, int capacity) {
    for (int i = 0; i < count; i++) {
        int weight = weights[i];
        for (int room = capacity; room >= weight; room--)
            best[room] = MOST(best[room], best[room - weight] + values[i]);
    }
}

void variant_table(int **best, const int *weights, const int *values, int count, int capacity) {
    for (int i = 0; i < count; i++) {
        int weight = weights[i];
        for (int room = 0; room <= capacity; room++)
            best[i + 1][room] = weight > room ? best[i][room] : MOST(best[i][room], best[i][room - weight] + values[i]);
    }
}

void example_pointers(long *gain, const int *size, const int *price, int n, int limit) {
    for (; n--; size++, price++)
        for (int w = limit; w >= *size; w--) {
            long with = *price + gain[w - *size];
            gain[w] = with < gain[w] ? gain[w] : with;
        }
}

void unlike_no_sizes(int *best, const int *values, int count, int capacity) {
    for (int i = 0; i < count; i++)
        for (int room = capacity; room >= 0; room--) best[room] = MOST(best[room], values[i]);
}

/* Counts up from the capacity, so it runs off the end of the table. */
void bug_counts_up(int *best, const int *weights, const int *values, int count, int capacity) {
    for (int i = 0; i < count; i++) {
        int weight = weights[i];
        for (int room = capacity; room >= weight; room++)
            best[room] = MOST(best[room], best[room - weight] + values[i]);
    }
}

/* Considers one item too many, from past the end of the list. */
void bug_past_the_end(int *best, const int *weights, const int *values, int count, int capacity) {
    for (int i = 0; i <= count; i++) {
        int weight = weights[i];
        for (int room = capacity; room >= weight; room--)
            best[room] = MOST(best[room], best[room - weight] + values[i]);
    }
}
