/*---
summary = "Sets {field} to {value} in each of {records}."
family = "array"
mainly = true
shapes = { records = "sequence[count]" }
specialises = ["for-each", "fill-array", "fill-records"]
---*/
struct record { int field; };
int any_test(void);

void plan(struct record *records, int count, int value) {
    for (int i = 0; i < count; i++) records[i].field = value;
}

/* Sets {field} to {value} in those of {records} that pass a test. */
void variant_some(struct record *records, int count, int value) {
    for (int i = 0; i < count; i++)
        if (any_test()) records[i].field = value;
}

/* Sets {field} in each of {records}. */
void variant_each_to_its_own_value(struct record *records, int count, int v) {
    for (int i = 0; i < count; i++) records[i].field = v;
}

/* Sets {field} in those of {records} that pass a test. */
void variant_some_each_to_its_own_value(struct record *records, int count, int v) {
    for (int i = 0; i < count; i++)
        if (any_test()) records[i].field = v;
}

void example_by_pointer(struct record **all, int count, int value) {
    for (int i = 0; i < count; i++) all[i]->field = value;
}

struct slot { int key; void *owner; };

void example_walk(struct slot *s, struct slot *end) {
    for (; s != end; s++) s->owner = 0;
}

struct slot *alloc_slot(void);

void unlike_new_records(int count) {
    while (count--) {
        struct slot *s = alloc_slot();
        if (!s) return;
        s->key = 1;
    }
}

void unlike_one_record(struct slot *s, const int *keys, int count) {
    for (int i = 0; i < count; i++) s->key = keys[i];
}

/* Writes to a record past the last one. */
void bug_past_the_end(struct record *records, int count, int value) {
    for (int i = 0; i <= count; i++) records[i].field = value;
}
