/*---
summary = "Records in {positions} where each of {items} stands."
family = "array"
shapes = { items = "sequence[count]" }
specialises = ["scatter"]
---*/
void plan(int *positions, const int *items, int count) {
    for (int i = 0; i < count; i++) positions[items[i]] = i;
}

void example_alphabet(signed char *values, const unsigned char *alphabet) {
    for (int k = 0; alphabet[k]; ++k) values[alphabet[k]] = (signed char)k;
}

void unlike_marks(int *marks, const int *items, int count) {
    for (int i = 0; i < count; i++) marks[items[i]] = 1;
}

/* Uses a value from past the end as the place to write to. */
void bug_past_the_end(int *positions, const int *items, int count) {
    for (int i = 0; i <= count; i++) positions[items[i]] = i;
}
