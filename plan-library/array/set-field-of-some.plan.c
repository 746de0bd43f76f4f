/*---
summary = "Sets {field} to {value} in those of {records} that pass a test."
family = "array"
mainly = true
specialises = ["for-each"]
---*/
struct record { int field; };
int any_test(int);

void plan(struct record *records, int count, int value) {
    for (int i = 0; i < count; i++)
        if (any_test(i)) records[i].field = value;
}

struct seat { int row, taken; };

void example_walk(struct seat *s, struct seat *end, int row) {
    for (; s < end; s++) {
        if (s->row != row) continue;
        s->taken = 1;
    }
}

void unlike_all(struct seat *seats, int count) {
    for (int i = 0; i < count; i++) seats[i].taken = 0;
}
