/*---
summary = "Checks each of {items}, with {any_call_check}."
family = "control"
shapes = { items = "sequence[count]" }
specialises = ["for-each", "try-each"]
calls = { any_call_check = ["assert", "verify", "validate", "expect", "=check"] }
mainly = true
---*/
void any_call_check(int);
void expect_equal(int, int);
void show(int);

void plan(const int *items, int count) {
    for (int i = 0; i < count; i++) any_call_check(items[i]);
}

void example_against_a_table(const int *actual, const int *wanted, int n) {
    while (n--) expect_equal(*actual++, *wanted++);
}

void unlike_checks_the_count(const int *a, int n) {
    for (int i = 0; i < n; i++) {
        expect_equal(n, 3);
        show(a[i]);
    }
}

/* Starts from 1, so the first item is never checked. */
void bug_first_left_out(const int *items, int count) {
    for (int i = 1; i < count; i++) any_call_check(items[i]);
}

/* Checks an item from past the end. */
void bug_past_the_end(const int *items, int count) {
    for (int i = 0; i <= count; i++) any_call_check(items[i]);
}
