/*---
summary = "Partitions {items}, so that what is below {pivot} comes before what is above it."
family = "sort"
distinctive = true
shapes = { items = "array[count]" }
requires = ["count >= 1", "distinct(items)", "contains(items, pivot)"]
ensures = "split(items, pivot)"
either_order = true
uses = ["swap"]
specialises = ["filter-in-place"]
---*/
int plan(int *items, int count) {
    int pivot = items[count - 1], boundary = 0;
    for (int i = 0; i < count - 1; i++)
        if (items[i] < pivot) {
            int held = items[i];
            items[i] = items[boundary];
            items[boundary++] = held;
        }
    items[count - 1] = items[boundary];
    items[boundary] = pivot;
    return boundary;
}

int variant_given_pivot(int *items, int count, int pivot) {
    int boundary = 0;
    for (int i = 0; i < count; i++)
        if (items[i] < pivot) {
            int held = items[i];
            items[i] = items[boundary];
            items[boundary++] = held;
        }
    return boundary;
}

int variant_from_both_ends(int *items, int count) {
    int pivot = items[0], low = -1, high = count;
    for (;;) {
        do low++;
        while (items[low] < pivot);
        do high--;
        while (items[high] > pivot);
        if (low >= high) return high;
        int held = items[low];
        items[low] = items[high];
        items[high] = held;
    }
}

int variant_first_as_pivot(int *items, int count) {
    int pivot = items[0], boundary = 0;
    for (int i = 1; i < count; i++)
        if (items[i] < pivot) {
            int held = items[i];
            items[i] = items[++boundary];
            items[boundary] = held;
        }
    items[0] = items[boundary];
    items[boundary] = pivot;
    return boundary;
}

/* Partitions {items} around {pivot} by moving a gap from end to end. */
int variant_moving_a_gap(int *items, int count) {
    int low = 0, high = count - 1, pivot = items[0];
    while (low < high) {
        while (low < high && items[high] >= pivot) high--;
        items[low] = items[high];
        while (low < high && items[low] <= pivot) low++;
        items[high] = items[low];
    }
    items[low] = pivot;
    return low;
}

void example_inside_quicksort(int *a, int first, int last) {
    if (first >= last) return;
    int i = first, j = last, x = a[(first + last) / 2];
    while (i <= j) {
        while (a[i] < x) i++;
        while (x < a[j]) j--;
        if (i <= j) {
            int t = a[i];
            a[i++] = a[j];
            a[j--] = t;
        }
    }
    example_inside_quicksort(a, first, j);
    example_inside_quicksort(a, i, last);
}

/* Keeps the lesser elements and loses the others. */
int unlike_filter(int *items, int count, int limit) {
    int kept = 0;
    for (int i = 0; i < count; i++)
        if (items[i] < limit) items[kept++] = items[i];
    return kept;
}

/* Moves the boundary the wrong way, and off the start of the array. */
int bug_boundary_falls(int *items, int count, int pivot) {
    int boundary = 0;
    for (int i = 0; i < count; i++)
        if (items[i] < pivot) {
            int held = items[i];
            items[i] = items[boundary];
            items[boundary--] = held;
        }
    return boundary;
}
