/*---
summary = "Takes items off {container} one by one, with {any_call_take}."
family = "container"
specialises = ["for-each", "try-each"]
calls = { any_call_take = ["pop", "dequeue", "=take"] }
---*/
struct queue;
void *any_call_take(struct queue *);
int any_more(void);
void *queue_pop(struct queue *);
void *queue_peek(struct queue *);
int queue_is_empty(struct queue *);
void run(void *);

void plan(struct queue *container) {
    while (any_more()) any_call_take(container);
}

void example_until_empty(struct queue *jobs) {
    while (!queue_is_empty(jobs)) run(queue_pop(jobs));
}

void unlike_only_looks(struct queue *jobs) {
    for (void *job; (job = queue_peek(jobs));) run(job);
}
