/*---
summary = "Adds up in {total} what {any_call} returns each time round."
family = "reduce"
mainly = true
specialises = ["sum-of-terms"]
---*/
int any_call(void);
int any_test(void);

int plan(int count) {
    int total = 0;
    for (int i = 0; i < count; i++)
        if (any_test()) total += any_call();
    return total;
}

/* Takes from {total} what {any_call} returns each time round. */
int variant_subtracted(int count, int total) {
    for (int i = 0; i < count; i++)
        if (any_test()) total -= any_call();
    return total;
}

struct part { struct part *next; };
long weight_of(struct part *);

long example_list(struct part *p) {
    long kilos = 0;
    for (; p; p = p->next) kilos = weight_of(p) + kilos;
    return kilos;
}

long unlike_last_result(struct part *p) {
    long kilos = 0;
    for (; p; p = p->next) kilos = weight_of(p);
    return kilos;
}

/* Never sets the total to 0, so it starts from whatever was in memory. */
int bug_not_initialised(int count) {
    int total;
    for (int i = 0; i < count; i++)
        if (any_test()) total += any_call();
    return total;
}
