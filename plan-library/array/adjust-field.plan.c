/*---
summary = "Adds {amount} to {field} in {records}, record by record."
family = "array"
mainly = true
constants = ["amount != 0"]
specialises = ["fill-records"]
---*/
struct record { int field; };
int any_test(void);

void plan(struct record *records, int count, int amount) {
    for (int i = 0; i < count; i++)
        if (any_test()) records[i].field += amount;
}

struct label { int line; const char *name; };

void example_after_a_deletion(struct label *l, int n, int deleted) {
    for (; n--; l++)
        if (l->line > deleted) l->line--;
}

void unlike_overwritten(struct label *labels, int count, int line) {
    for (int i = 0; i < count; i++) labels[i].line = line;
}

/* Adjusts a record past the last one. */
void bug_past_the_end(struct record *records, int count, int amount) {
    for (int i = 0; i <= count; i++)
        if (any_test()) records[i].field += amount;
}
