/*---
summary = "Works out an array a vector at a time, storing each with {any_call_storeu}."
family = "signal"
calls = { any_call_storeu = ["storeu", "vst"] }
specialises = ["for-each"]
---*/
void any_call_storeu(int);

void plan(int count) {
    for (int i = 0; i < count; i++) any_call_storeu(i);
}

typedef struct { float lanes[4]; } quad;
quad quad_loadu(const float *), quad_sqrt(quad);
void quad_storeu(float *, quad), quad_show(quad);

void example_roots(float *p, float *end) {
    for (; p + 4 <= end; p += 4) quad_storeu(p, quad_sqrt(quad_loadu(p)));
}

void unlike_nothing_stored(float *p, float *end) {
    for (; p + 4 <= end; p += 4) quad_show(quad_loadu(p));
}

/* Steps back from the first vector, so it stores before the array. */
void bug_runs_backwards(int count) {
    for (int i = 0; i < count; i--) any_call_storeu(i);
}
