/*---
summary = "Retries an atomic update, with {any_call_exchange}, until it succeeds."
family = "control"
specialises = ["retry", "wait-until"]
calls = { any_call_exchange = ["cas", "cmpxchg", "exchange"] }
mainly = true
---*/
int any_call_exchange(void);
int any_test(int);
int any_more(void);

void plan(void) {
    while (any_more())
        if (any_test(any_call_exchange())) return;
}

int atomic_cas(volatile int *, int, int);
int fetch(volatile int *);

void example_set_bits(volatile int *word, int bits) {
    int old;
    do old = *word;
    while (atomic_cas(word, old, old | bits) != old);
}

void unlike_polls(volatile int *word) {
    while (fetch(word) == 0) {}
}
