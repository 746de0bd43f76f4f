/*---
summary = "Calls {any_call_only} again and again, with the same arguments, until its result says to stop."
family = "control"
alone = true
avoids = ["ensure", "grow", "=iter", "=next"]
---*/
int any_call_only(void);
int any_test(int);
int any_more(void);
int attempt(int);

int plan(void) {
    while (any_more()) {
        int result = any_call_only();
        if (any_test(result)) return result;
    }
    return 0;
}

int example_limited(int handle) {
    int tries = 0, status;
    do status = attempt(handle);
    while (status < 0 && ++tries < 5);
    return status;
}

void unlike_fixed_repeats(int handle) {
    for (int i = 0; i < 5; i++) attempt(handle);
}

/* Never sets the number of tries to 0, so it may give up at once or hardly ever. */
int bug_tries_not_initialised(int handle) {
    int tries, status;
    do status = attempt(handle);
    while (status < 0 && ++tries < 5);
    return status;
}
