/*---
summary = "Fills {target} with random values."
family = "array"
specialises = ["generate", "map"]
---*/
int any_scaling(long);
int rand(void);
long random(void);

void plan(int *target, int count) {
    for (int i = 0; i < count; i++) target[i] = any_scaling(rand());
}

void variant_posix(int *target, int count) {
    for (int i = 0; i < count; i++) target[i] = any_scaling(random());
}

void example_dice(char *p, char *end) {
    while (p < end) *p++ = (char)(1 + rand() % 6);
}

void unlike_drawn_once(int *target, int count) {
    int value = rand();
    for (int i = 0; i < count; i++) target[i] = value;
}
