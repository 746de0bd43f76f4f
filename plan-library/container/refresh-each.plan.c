/*---
summary = "Brings up to date each of {items}, with {any_call_refresh}."
family = "container"
shapes = { items = "sequence[count]" }
specialises = ["for-each", "try-each"]
calls = { any_call_refresh = ["refresh", "recalculate", "recalc", "recompute", "=sync", "=flush"] }
mainly = true
---*/
void any_call_refresh(int);
int any_test(void);

void plan(const int *items, int count) {
    for (int i = 0; i < count; i++) any_call_refresh(items[i]);
}

/* Brings up to date each of {items} where a condition holds, with {any_call_refresh}. */
void variant_some(const int *items, int count) {
    for (int i = 0; i < count; i++)
        if (any_test()) any_call_refresh(items[i]);
}

struct view { struct view *next; int stale; };
void view_refresh(struct view *);

void example_stale_views(struct view *v) {
    while (v) {
        if (v->stale) view_refresh(v);
        v = v->next;
    }
}

void unlike_polling(struct view *v) {
    while (v->stale) view_refresh(v);
}

/* Starts from 1, so the first item stays stale. */
void bug_first_left_out(const int *items, int count) {
    for (int i = 1; i < count; i++) any_call_refresh(items[i]);
}
