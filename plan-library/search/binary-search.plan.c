/*---
summary = "Looks for {key} in sorted {items} by halving the range."
family = "search"
distinctive = true
shapes = { items = "array[count]" }
requires = ["sorted(items)", "distinct(items)", "number <= 2000"]
trace = "probes"
either_order = true
libc = "bsearch"
---*/
int any_predicate(int);
int any_comparison(int);
int any_order(int, int);
int any_more(void), any_upper(void), any_lower(void);

int plan(const int *items, int count, int key) {
    int low = 0, high = count - 1;
    while (low <= high) {
        int middle = low + (high - low) / 2;
        if (items[middle] == key) return middle;
        if (items[middle] < key) low = middle + 1;
        else high = middle - 1;
    }
    return -1;
}

/* Finds where {key} belongs in sorted {items} by halving the range. */
int variant_lower_bound(const int *items, int count, int key) {
    int low = 0, high = count;
    while (low < high) {
        int middle = low + (high - low) / 2;
        if (items[middle] < key) low = middle + 1;
        else high = middle;
    }
    return low;
}

/* Finds the whole square root of {number} by halving the range. */
int variant_square_root(int number) {
    int low = 0, high = number, root = 0;
    while (low <= high) {
        int middle = low + (high - low) / 2;
        int square = middle * middle;
        if (square <= number) {
            root = middle;
            low = middle + 1;
        } else
            high = middle - 1;
    }
    return root;
}

/* Halves the range from {low} to {high} until it finds where a test starts to hold. */
int variant_boundary(int low, int high) {
    while (low < high) {
        int middle = low + (high - low) / 2;
        if (any_predicate(middle)) high = middle;
        else low = middle + 1;
    }
    return low;
}

/* Halves the range from {low} to {high}, by comparing its middle with its end. */
int variant_against_the_end(int low, int high) {
    while (low < high) {
        int middle = low + (high - low) / 2;
        if (any_order(middle, high)) high = middle;
        else low = middle + 1;
    }
    return low;
}

/* Halves the range from {low} to {high} until a comparison finds a match. */
int variant_three_way(int low, int high) {
    while (low <= high) {
        int middle = low + (high - low) / 2;
        int order = any_comparison(middle);
        if (order == 0) return middle;
        if (order < 0) low = middle + 1;
        else high = middle - 1;
    }
    return -1;
}

/* Halves the range between {one_end} and {other_end}, keeping one half or the other each time. */
int variant_either_half(int one_end, int other_end) {
    while (any_more()) {
        int middle = one_end + (other_end - one_end) / 2;
        if (any_upper()) one_end = middle;
        if (any_lower()) other_end = middle;
    }
    return one_end;
}

int example_recursive(const int *a, int first, int last, int x) {
    if (first > last) return -1;
    int m = (first + last) >> 1;
    if (x < a[m]) return example_recursive(a, first, m - 1, x);
    if (x > a[m]) return example_recursive(a, m + 1, last, x);
    return m;
}

const char *example_records(const char *base, unsigned long n, unsigned long size, const void *wanted,
                            int (*order)(const void *, const void *)) {
    for (; n != 0; n >>= 1) {
        const char *probe = base + (n >> 1) * size;
        int sign = order(wanted, probe);
        if (sign == 0) return probe;
        if (sign > 0) {
            base = probe + size;
            n--;
        }
    }
    return 0;
}

struct entry { int id; double weight; };
struct table { struct entry *entries; int used; };

int example_flag_and_fields(const struct table *t, int id) {
    int left = -1, right = t->used, found = 0;
    while (!found && right - left > 1) {
        int m = (left + right) / 2;
        if (t->entries[m].id > id) right = m;
        else if (t->entries[m].id < id) left = m;
        else found = 1;
    }
    return found;
}

/* The same answers, one element at a time. */
int unlike_ordered_scan(const int *items, int count, int key) {
    for (int i = 0; i < count && items[i] <= key; i++)
        if (items[i] == key) return i;
    return -1;
}

/* Cuts the range in three. */
int unlike_thirds(const int *items, int count, int key) {
    int low = 0, high = count - 1;
    while (low <= high) {
        int first = low + (high - low) / 3, second = high - (high - low) / 3;
        if (items[first] == key) return first;
        if (items[second] == key) return second;
        if (key < items[first]) high = first - 1;
        else if (key > items[second]) low = second + 1;
        else low = first + 1, high = second - 1;
    }
    return -1;
}

/* Keeps the middle element in the range, so the search never ends once the range stops shrinking. */
int bug_range_stops_shrinking(const int *items, int count, int key) {
    int low = 0, high = count - 1;
    while (low <= high) {
        int middle = low + (high - low) / 2;
        if (items[middle] == key) return middle;
        if (items[middle] < key) low = middle;
        else high = middle - 1;
    }
    return -1;
}

/* Stops when one element is left, without looking at it. */
int bug_last_candidate_skipped(const int *items, int count, int key) {
    int low = 0, high = count - 1;
    while (low < high) {
        int middle = low + (high - low) / 2;
        if (items[middle] == key) return middle;
        if (items[middle] < key) low = middle + 1;
        else high = middle - 1;
    }
    return -1;
}
