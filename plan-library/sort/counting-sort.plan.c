/*---
summary = "Places each of {items} in {sorted}, at the next free place that {places} holds for its key."
family = "sort"
shapes = { items = "sequence[count]" }
specialises = ["scatter", "histogram"]
---*/
int any_key(int);
int any_value(void);
struct entry { int value; };

void plan(int *sorted, const int *items, int count, int *places) {
    for (int i = 0; i < count; i++) sorted[places[any_key(items[i])]++] = items[i];
}

void variant_from_the_end(int *sorted, const int *items, int count, int *places) {
    for (int i = count - 1; i >= 0; i--) sorted[--places[any_key(items[i])]] = items[i];
}

/* Stores a value in {sorted} for each of {items}, at the next free place that {places} holds for its key. */
void variant_other_values(int *sorted, const int *items, int count, int *places) {
    for (int i = 0; i < count; i++) sorted[places[any_key(items[i])]++] = any_value();
}

/* Fills in one of {entries} for each of {items}, at the next free place that {places} holds for its key. */
void variant_records(struct entry *entries, const int *items, int count, int *places) {
    for (int i = 0; i < count; i++) entries[places[any_key(items[i])]++].value = any_value();
}

void example_radix_pass(unsigned *out, const unsigned *in, int n, int *ends, int shift) {
    while (n--) {
        unsigned digit = in[n] >> shift & 255;
        out[ends[digit] - 1] = in[n];
        ends[digit] -= 1;
    }
}

void unlike_tally(const int *items, int count, int *places) {
    for (int i = 0; i < count; i++) places[items[i]]++;
}

/* Places one element too many, and uses what is past the end as a key. */
void bug_past_the_end(int *sorted, const int *items, int count, int *places) {
    for (int i = 0; i <= count; i++) sorted[places[any_key(items[i])]++] = items[i];
}

/* Starts from 1, so the first element is never placed, and a gap is left for it. */
void bug_first_left_out(int *sorted, const int *items, int count, int *places) {
    for (int i = 1; i < count; i++) sorted[places[any_key(items[i])]++] = items[i];
}
