/*---
summary = "Draws each of {items}, with {any_call_draw}."
family = "io"
shapes = { items = "sequence[count]" }
specialises = ["for-each", "try-each"]
calls = { any_call_draw = ["=draw", "redraw", "=render", "=paint", "repaint"] }
mainly = true
---*/
void any_call_draw(int);
int any_test(void);

void plan(const int *items, int count) {
    for (int i = 0; i < count; i++) any_call_draw(items[i]);
}

/* Draws each of {items} where a condition holds, with {any_call_draw}. */
void variant_some(const int *items, int count) {
    for (int i = 0; i < count; i++)
        if (any_test()) any_call_draw(items[i]);
}

/* Draws a range of places one by one, with {any_call_draw}. */
void variant_by_place(int count) {
    for (int i = 0; i < count; i++) any_call_draw(i);
}

struct shape { int x, y, hidden; };
void draw_shape(void *, const struct shape *);

void example_back_to_front(void *canvas, const struct shape *shapes, int n) {
    while (n--)
        if (!shapes[n].hidden) draw_shape(canvas, &shapes[n]);
}

void unlike_frames(void *canvas, const struct shape *shape, int frames) {
    while (frames--) draw_shape(canvas, shape);
}

/* Draws an item from past the end. */
void bug_past_the_end(const int *items, int count) {
    for (int i = 0; i <= count; i++) any_call_draw(items[i]);
}

/* Starts from 1, so the first item is never drawn. */
void bug_first_left_out(const int *items, int count) {
    for (int i = 1; i < count; i++) any_call_draw(items[i]);
}
