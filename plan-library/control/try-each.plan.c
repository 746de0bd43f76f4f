/*---
summary = "Calls {any_call} on each of {items} in turn, until its result says to stop."
family = "control"
shapes = { items = "sequence[count]" }
specialises = ["for-each", "any-or-all"]
---*/
int any_call(int);
int any_test(int);
int any_condition(void);
int send(int);

int plan(const int *items, int count) {
    for (int i = 0; i < count; i++) {
        int result = any_call(items[i]);
        if (any_test(result)) return result;
    }
    return 0;
}

/* Calls {any_call} on each of {items} in turn, for as long as its last result allows. */
int variant_status(const int *items, int count, int status) {
    for (int i = 0; i < count && any_test(status); i++) status = any_call(items[i]);
    return status;
}

int example_status_in_the_test(const int *p, const int *end) {
    int status = 0;
    while (status == 0 && p < end) status = send(*p++);
    return status;
}

void unlike_result_ignored(const int *items, int count) {
    for (int i = 0; i < count; i++) send(items[i]);
}
