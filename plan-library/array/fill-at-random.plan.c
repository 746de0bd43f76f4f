/*---
summary = "Fills {target} with random values."
family = "array"
specialises = ["generate", "map"]
calls = { any_call_rand = ["=rand", "random", "weakrand", "=rng", "prng"] }
---*/
int any_scaling(long);
int rand(void);
long random(void);
int any_call_rand(void);

void plan(int *target, int count) {
    for (int i = 0; i < count; i++) target[i] = any_scaling(rand());
}

void variant_posix(int *target, int count) {
    for (int i = 0; i < count; i++) target[i] = any_scaling(random());
}

/* Fills {target} with random values from {any_call_rand}. */
void variant_own_generator(int *target, int count) {
    for (int i = 0; i < count; i++) target[i] = any_scaling(any_call_rand());
}

void example_dice(char *p, char *end) {
    while (p < end) *p++ = (char)(1 + rand() % 6);
}

void unlike_drawn_once(int *target, int count) {
    int value = rand();
    for (int i = 0; i < count; i++) target[i] = value;
}

/* Draws one value too many, and stores it past the end. */
void bug_past_the_end(int *target, int count) {
    for (int i = 0; i <= count; i++) target[i] = any_scaling(rand());
}
