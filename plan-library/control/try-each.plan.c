/*---
summary = "Calls {any_call_only} on each of {items} in turn, until its result says to stop."
family = "control"
shapes = { items = "sequence[count]" }
specialises = ["for-each", "any-or-all", "retry"]
mainly = true
avoids = ["=value", "=at", "=nth", "=elem"]
---*/
struct node { struct node *next; };
int any_call_only(int);
int any_test(int);
int any_call_node_only(const void *);
int any_more(void);
void any_use(int);
int deliver(int);

int plan(const int *items, int count) {
    for (int i = 0; i < count; i++) {
        any_use(items[i]);
        int result = any_call_only(items[i]);
        if (any_test(result)) return result;
    }
    return 0;
}

/* Calls {any_call_only} for each index in turn, until its result says to stop. */
int variant_by_index(int count) {
    for (int i = 0; i < count; i++) {
        int result = any_call_only(i);
        if (any_test(result)) return result;
    }
    return 0;
}

/* Calls {any_call_node_only} on each node of the list at {head} in turn, until its result says to stop. */
int variant_list(const struct node *head) {
    for (const struct node *node = head; any_more(); node = node->next) {
        int result = any_call_node_only(node);
        if (any_test(result)) return result;
    }
    return 0;
}

/* Calls {any_call_only} on each of {items} in turn, for as long as its last result allows. */
int variant_status(const int *items, int count, int status) {
    for (int i = 0; i < count && any_test(status); i++) status = any_call_only(items[i]);
    return status;
}

int example_status_in_the_test(const int *p, const int *end) {
    int status = 0;
    while (status == 0 && p < end) status = deliver(*p++);
    return status;
}

void unlike_result_ignored(const int *items, int count) {
    for (int i = 0; i < count; i++) deliver(items[i]);
}

/* Tries an item from past the end when none of the others settles it. */
int bug_past_the_end(const int *items, int count) {
    for (int i = 0; i <= count; i++) {
        any_use(items[i]);
        int result = any_call_only(items[i]);
        if (any_test(result)) return result;
    }
    return 0;
}

/* Starts from 1, so the first item is never tried. */
int bug_first_left_out(const int *items, int count) {
    for (int i = 1; i < count; i++) {
        any_use(items[i]);
        int result = any_call_only(items[i]);
        if (any_test(result)) return result;
    }
    return 0;
}

/* Gives the status no start, so it may stop before the first item. */
int bug_status_not_initialised(const int *p, const int *end) {
    int status;
    while (status == 0 && p < end) status = deliver(*p++);
    return status;
}
