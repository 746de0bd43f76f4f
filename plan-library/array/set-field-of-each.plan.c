/*---
summary = "Sets {field} to {value} in each of {records}."
family = "array"
specialises = ["for-each", "fill-array", "fill-records"]
---*/
struct record { int field; };

void plan(struct record *records, int count, int value) {
    for (int i = 0; i < count; i++) records[i].field = value;
}

void variant_by_pointer(struct record **records, int count, int value) {
    for (int i = 0; i < count; i++) records[i]->field = value;
}

struct slot { int key; void *owner; };

void example_walk(struct slot *s, struct slot *end) {
    for (; s != end; s++) s->owner = 0;
}

void unlike_one_record(struct slot *s, const int *keys, int count) {
    for (int i = 0; i < count; i++) s->key = keys[i];
}
