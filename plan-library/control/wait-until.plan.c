/*---
summary = "Waits, with {any_call_wait_only}, until a condition holds."
family = "control"
specialises = ["retry"]
alone = true
calls = { any_call_wait_only = ["wait", "sleep", "yield", "pause", "delay", "spin", "relax"] }
---*/
void any_call_wait_only(void);
int any_more(void);
int any_condition(void);

void plan(void) {
    while (any_more())
        if (any_condition()) any_call_wait_only();
}

struct queue { int length, lock, filled; };
void condition_wait(int *, int *);
void sleep(int);
void draw(int);

void example_condition_variable(struct queue *q) {
    while (q->length == 0) condition_wait(&q->filled, &q->lock);
}

void unlike_animation(int frames) {
    for (int i = 0; i < frames; i++) {
        draw(i);
        sleep(1);
    }
}
