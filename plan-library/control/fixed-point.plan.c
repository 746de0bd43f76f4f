/*---
summary = "Repeats a pass until one goes by without setting {changed}."
family = "control"
---*/
int any_test(void);
int any_more(void);

void plan(void) {
    int changed;
    do {
        changed = 0;
        while (any_more())
            if (any_test()) changed = 1;
    } while (changed);
}

/* Repeats a pass for as long as the one before it set {changed}. */
void variant_tested_first(int changed) {
    while (changed) {
        changed = 0;
        while (any_more())
            if (any_test()) changed = 1;
    }
}

void example_flag_first(int *level, const int *above, int n) {
    int again = 1;
    while (again) {
        again = 0;
        for (int i = 0; i < n; i++)
            if (level[i] <= level[above[i]]) {
                level[i] = level[above[i]] + 1;
                again = 1;
            }
    }
}

int unlike_one_pass(int *a, int n) {
    int changed = 0;
    for (int i = 0; i < n; i++)
        if (a[i] < 0) a[i] = 0, changed = 1;
    return changed;
}

/* Never clears the flag before a pass, so the passes never end. */
void bug_never_cleared(void) {
    int changed;
    do {
        changed = 1;
        while (any_more())
            if (any_test()) changed = 1;
    } while (changed);
}

/* Never sets the flag before the first pass, so there may be no pass at all. */
void bug_flag_not_initialised(int *level, const int *above, int n) {
    int again;
    while (again) {
        again = 0;
        for (int i = 0; i < n; i++)
            if (level[i] <= level[above[i]]) {
                level[i] = level[above[i]] + 1;
                again = 1;
            }
    }
}
