/*---
summary = "Fills in {field} for each of {records}."
family = "array"
specialises = ["for-each"]
---*/
struct record { int field; };
int any_value(void);

void plan(struct record *records, int count) {
    for (int i = 0; i < count; i++) records[i].field = any_value();
}

struct point { float x, y; };

void example_walk(struct point *p, const float *heights, int n) {
    while (n--) (p++)->y = *heights++;
}

void unlike_one_record(struct point *p, const float *heights, int count) {
    for (int i = 0; i < count; i++) p->y = heights[i];
}

/* Fills in a record past the last one. */
void bug_past_the_end(struct record *records, int count) {
    for (int i = 0; i <= count; i++) records[i].field = any_value();
}
