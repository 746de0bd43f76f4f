/*---
summary = "Adds up {items} into {total}."
family = "reduce"
shapes = { items = "sequence[count]", sizes = "sequence[count]" }
specialises = ["sum-of-terms"]
constants = ["overhead != 0"]
---*/
int any_test(int);

int plan(const int *items, int count) {
    int total = 0;
    for (int i = 0; i < count; i++) total += items[i];
    return total;
}

/* Adds up those of {items} that pass a test into {total}. */
int variant_some(const int *items, int count) {
    int total = 0;
    for (int i = 0; i < count; i++)
        if (any_test(i)) total += items[i];
    return total;
}

/* Adds up a range of numbers into {total}. */
int variant_range(int first, int last) {
    int total = 0;
    for (int number = first; number <= last; number++) total += number;
    return total;
}

/* Adds up in {total} those numbers of a range that pass a test. */
int variant_some_of_a_range(int first, int last) {
    int total = 0;
    for (int number = first; number <= last; number++)
        if (any_test(number)) total += number;
    return total;
}

/* Adds up {sizes} into {total}, with {overhead} more for each. */
int variant_with_overhead(const int *sizes, int count, int overhead) {
    int total = 0;
    for (int i = 0; i < count; i++) total += sizes[i] + overhead;
    return total;
}

double example_pointer_walk(const double *p, int n) {
    double s = 0;
    while (n--) s = *p++ + s;
    return s;
}

int example_recursive(const int *a, int n) { return n == 0 ? 0 : a[n - 1] + example_recursive(a, n - 1); }

struct order { int price; struct order *next; };

void example_list_into_field(const struct order *first, struct order *bill) {
    bill->price = 0;
    for (const struct order *o = first; o; o = o->next) bill->price += o->price;
}

int scanf(const char *, ...);

long example_input(void) {
    long s = 0;
    int x;
    while (scanf("%d", &x) == 1) s += x;
    return s;
}

int unlike_last_pair(const int *items, int count) {
    int pair = 0;
    for (int i = 1; i < count; i++) pair = items[i - 1] + items[i];
    return pair;
}

/* Never sets the total to 0, so it starts from whatever was in memory. */
int bug_not_initialised(const int *items, int count) {
    int total;
    for (int i = 0; i < count; i++) total += items[i];
    return total;
}

/* Reads one element past the end. */
int bug_past_the_end(const int *items, int count) {
    int total = 0;
    for (int i = 0; i <= count; i++) total += items[i];
    return total;
}

/* Never sets the total back to 0, so each one includes all those before it. */
void bug_not_reset(int items[][8], int count, int *totals) {
    int total = 0;
    for (int row = 0; row < count; row++) {
        for (int i = 0; i < 8; i++) total += items[row][i];
        totals[row] = total;
    }
}
