/*---
summary = "Merges sorted {left} and sorted {right} into {merged}."
family = "sort"
specialises = ["filter", "elementwise-extreme"]
distinctive = true
requires = [
    "sorted(left)", "sorted(right)", "sorted(halves, middle)", "sorted(first)", "sorted(second)",
    "sorted(left_run)", "sorted(right_run)", "sorted(roomy, left_count)",
]
either_order = true

[shapes]
left = "array[left_count]"
right = "array[right_count]"
merged = "array[left_count + right_count]"
halves = "array[2 * middle]"
target = "array[2 * middle]"
left_run = "array[count]"
right_run = "array[count]"
output = "array[count]"
roomy = "array[left_count + right_count]"
first = "list"
second = "list"
---*/
struct node { int key; struct node *next; };

void plan(int *merged, const int *left, int left_count, const int *right, int right_count) {
    int i = 0, j = 0, k = 0;
    while (i < left_count && j < right_count) {
        if (left[i] <= right[j]) merged[k++] = left[i++];
        else merged[k++] = right[j++];
    }
    while (i < left_count) merged[k++] = left[i++];
    while (j < right_count) merged[k++] = right[j++];
}

void variant_until_one_ends(int *merged, const int *left, int left_count, const int *right, int right_count) {
    int i = 0, j = 0, k = 0;
    while (i < left_count && j < right_count) {
        if (left[i] <= right[j]) merged[k++] = left[i++];
        else merged[k++] = right[j++];
    }
}

/* Merges two sorted runs of {halves} into {target}. */
void variant_halves(int *target, const int *halves, int middle) {
    int i = 0, j = middle, k = 0;
    while (i < middle && j < 2 * middle) {
        if (halves[i] <= halves[j]) target[k++] = halves[i++];
        else target[k++] = halves[j++];
    }
}

/* Merges the sorted lists {first} and {second} into one. */
struct node *variant_lists(struct node *first, struct node *second) {
    struct node *head = 0, **link = &head;
    while (first && second) {
        if (first->key <= second->key) {
            *link = first;
            first = first->next;
        } else {
            *link = second;
            second = second->next;
        }
        link = &(*link)->next;
    }
    *link = first ? first : second;
    return head;
}

/* Merges sorted {left_run} and sorted {right_run}, which end in sentinels, into {output}. */
void variant_with_sentinels(int *output, const int *left_run, const int *right_run, int count) {
    for (int i = 0, j = 0, k = 0; k < count; k++) {
        if (left_run[i] <= right_run[j]) output[k] = left_run[i++];
        else output[k] = right_run[j++];
    }
}

/* Merges sorted {right} into sorted {roomy}, from the back. */
void variant_from_the_back(int *roomy, int left_count, const int *right, int right_count) {
    int i = left_count - 1, j = right_count - 1, k = left_count + right_count - 1;
    while (i >= 0 && j >= 0) {
        if (roomy[i] > right[j]) roomy[k--] = roomy[i--];
        else roomy[k--] = right[j--];
    }
}

/* Merges the sorted lists {one} and {other} into one, after {last}. */
void variant_lists_after_a_node(struct node *last, struct node *one, struct node *other) {
    while (one && other) {
        if (one->key <= other->key) {
            last->next = one;
            last = one;
            one = one->next;
        } else {
            last->next = other;
            last = other;
            other = other->next;
        }
    }
}

/* Merges {one} and {other}, both in descending order, into {falling}. */
void variant_descending(int *falling, const int *one, int one_count, const int *other, int other_count) {
    int i = 0, j = 0, k = 0;
    while (i < one_count && j < other_count) {
        if (one[i] >= other[j]) falling[k++] = one[i++];
        else falling[k++] = other[j++];
    }
}

void example_one_loop(const int *a, int low, int mid, int high, int *b) {
    int p = low, q = mid + 1;
    for (int k = low; k <= high; k++) b[k] = q > high || (p <= mid && a[p] < a[q]) ? a[p++] : a[q++];
}

struct node *example_recursive(struct node *a, struct node *b) {
    if (!a || !b) return a ? a : b;
    if (b->key < a->key) {
        b->next = example_recursive(a, b->next);
        return b;
    }
    a->next = example_recursive(a->next, b);
    return a;
}

/* Keeps only what both have. */
int unlike_intersection(int *both, const int *left, int left_count, const int *right, int right_count) {
    int i = 0, j = 0, k = 0;
    while (i < left_count && j < right_count) {
        if (left[i] < right[j]) i++;
        else if (left[i] > right[j]) j++;
        else both[k++] = left[i++];
    }
    return k;
}

/* Advances the wrong array after taking from the right one. */
void bug_wrong_cursor(int *merged, const int *left, int left_count, const int *right, int right_count) {
    int i = 0, j = 0, k = 0;
    while (i < left_count && j < right_count) {
        if (left[i] <= right[j]) merged[k++] = left[i++];
        else merged[k++] = right[i++];
    }
    while (i < left_count) merged[k++] = left[i++];
    while (j < right_count) merged[k++] = right[j++];
}
