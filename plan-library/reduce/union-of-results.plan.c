/*---
summary = "Combines in {status}, by bitwise or, what {any_call} returns each time round."
family = "reduce"
specialises = ["union-of-bits"]
---*/
int any_call(void);
int any_test(void);

int plan(int count) {
    int status = 0;
    for (int i = 0; i < count; i++)
        if (any_test()) status |= any_call();
    return status;
}

int process(const char *);

int example_arguments(char **names) {
    int failed = 0;
    while (*names) failed = process(*names++) | failed;
    return failed;
}

int unlike_last_result(char **names) {
    int failed = 0;
    while (*names) failed = process(*names++);
    return failed;
}

/* Never clears the status, so it can report a failure that did not happen. */
int bug_not_initialised(int count) {
    int status;
    for (int i = 0; i < count; i++)
        if (any_test()) status |= any_call();
    return status;
}
