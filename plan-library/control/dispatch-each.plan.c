/*---
summary = "Handles each of {items} according to its kind: {first}, {second}, {third} and any others."
family = "control"
shapes = { items = "sequence[count]" }
specialises = ["for-each"]
different = ["first", "second", "third"]
---*/
void any_call(void);
int any_condition(void);

void plan(const int *items, int count, int first, int second, int third) {
    for (int i = 0; i < count; i++) {
        if (items[i] == first && any_condition()) any_call();
        if (items[i] == second && any_condition()) any_call();
        if (items[i] == third && any_condition()) any_call();
    }
}

enum kind { MOVE = 1, LINE, CLOSE };
struct step { enum kind kind; int x, y; const struct step *next; };
void move_to(int, int);
void line_to(int, int);
void close_path(void);

void example_switch(const struct step *s) {
    for (; s; s = s->next) switch (s->kind) {
        case MOVE: move_to(s->x, s->y); break;
        case LINE: line_to(s->x, s->y); break;
        case CLOSE: close_path(); break;
        }
}

void unlike_one_mode_for_all(const struct step *s, enum kind mode) {
    for (; s; s = s->next) {
        if (mode == MOVE) move_to(s->x, s->y);
        if (mode == LINE) line_to(s->x, s->y);
        if (mode == CLOSE) close_path();
    }
}

void unlike_one_kind_only(const struct step *s, enum kind wanted) {
    for (; s; s = s->next)
        if (s->kind == wanted) move_to(s->x, s->y), line_to(0, 0), close_path();
}

/* Acts on an item from past the end. */
void bug_past_the_end(const int *items, int count, int first, int second, int third) {
    for (int i = 0; i <= count; i++) {
        if (items[i] == first && any_condition()) any_call();
        if (items[i] == second && any_condition()) any_call();
        if (items[i] == third && any_condition()) any_call();
    }
}
