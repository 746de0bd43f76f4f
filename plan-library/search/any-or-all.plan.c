/*---
summary = "Checks whether any of {items} passes a test, stopping at the first that settles it."
family = "search"
shapes = { items = "sequence[count]" }
specialises = ["for-each"]
alone = true
avoids = [
    "add", "addf", "alloc", "append", "=cat", "create", "ensure", "fgets", "grow", "=init", "insert", "=join", "push",
    "=put", "=read", "recv", "send", "=set", "=start", "strlcat", "write",
]
---*/
int any_test(int);

int plan(const int *items, int count) {
    for (int i = 0; i < count; i++)
        if (any_test(items[i])) return 1;
    return 0;
}

/* Tests every one of {items}, noting in {flag} whether any passed. */
int variant_flag_set(const int *items, int count) {
    int flag = 0;
    for (int i = 0; i < count; i++)
        if (any_test(items[i])) flag = 1;
    return flag;
}

/* Tests every one of {items}, clearing {flag} if any fails. */
int variant_flag_cleared(const int *items, int count) {
    int flag = 1;
    for (int i = 0; i < count; i++)
        if (any_test(items[i])) flag = 0;
    return flag;
}

int example_all_in_range(const int *p, const int *end, int limit) {
    while (p != end) {
        int value = *p++;
        if (value < 0 || value > limit) return 0;
    }
    return 1;
}

int unlike_changes_them(int *items, int count) {
    for (int i = 0; i < count; i++) {
        if (items[i] < 0) return 0;
        items[i]--;
    }
    return 1;
}

/* Gives the flag no start, so it is whatever was in memory when no element passes. */
int bug_flag_not_initialised(const int *items, int count) {
    int flag;
    for (int i = 0; i < count; i++)
        if (any_test(items[i])) flag = 1;
    return flag;
}

/* Tests one element past the end when none of the others settles it. */
int bug_past_the_end(const int *items, int count) {
    for (int i = 0; i <= count; i++)
        if (any_test(items[i])) return 1;
    return 0;
}

/* Starts from 1, so the first element is never tested. */
int bug_first_left_out(const int *items, int count) {
    int flag = 1;
    for (int i = 1; i < count; i++)
        if (any_test(items[i])) flag = 0;
    return flag;
}
