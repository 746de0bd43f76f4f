/*---
summary = "Collects values in {target}, appending one whenever a test passes."
family = "array"
mainly = true
specialises = ["count-if", "for-each"]
---*/
int any_test(void);
int any_value(void);
int *any_allocation(int *);

int plan(int *target, int count) {
    int kept = 0;
    for (int i = 0; i < count; i++)
        if (any_test()) target[kept++] = any_value();
    return kept;
}

/* Collects in {target} the items that it comes across, growing it as it goes. */
void variant_growing(int count) {
    int *target = 0;
    for (int i = 0, kept = 0; i < count; i++)
        if (any_test()) {
            target = any_allocation(target);
            target[kept++] = any_value();
        }
}

int example_places(int *places, const char *s) {
    int n = 0;
    for (int at = 0; s[at]; at++) {
        if (s[at] != ',') continue;
        places[n] = at;
        n += 1;
    }
    return n;
}

void unlike_same_places(int *target, const int *items, int count) {
    for (int i = 0; i < count; i++)
        if (items[i] > 0) target[i] = i;
}

/* Never sets the number collected to 0, so values are stored at an unknown place. */
int bug_count_not_initialised(int *target, int count) {
    int kept;
    for (int i = 0; i < count; i++)
        if (any_test()) target[kept++] = any_value();
    return kept;
}
