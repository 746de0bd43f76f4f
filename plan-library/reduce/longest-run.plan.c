/*---
summary = "Finds the longest run of neighbours that pass a test, leaving its length in {best}."
family = "reduce"
specialises = ["count-if"]
uses = ["maximum"]
---*/
int any_test(void);

int plan(int count) {
    int best = 0, run = 0;
    for (int i = 0; i < count; i++) {
        run = any_test() ? run + 1 : 0;
        if (run > best) best = run;
    }
    return best;
}

int example_spaces(const char *s) {
    int most = 0, now = 0;
    for (; *s; s++) {
        if (*s == ' ') now++;
        else now = 0;
        most = now > most ? now : most;
    }
    return most;
}

int unlike_deepest_nesting(const char *s) {
    int best = 0, depth = 0;
    for (; *s; s++) {
        depth = *s == '(' ? depth + 1 : depth - 1;
        if (depth > best) best = depth;
    }
    return best;
}

/* Gives the best length no start, so the runs are compared with whatever was in memory. */
int bug_best_not_initialised(int count) {
    int best, run = 0;
    for (int i = 0; i < count; i++) {
        run = any_test() ? run + 1 : 0;
        if (run > best) best = run;
    }
    return best;
}
