/*---
summary = "Decodes a run of items one after another, with {any_call_decode}."
family = "coding"
specialises = ["for-each", "try-each", "generate", "map", "retry"]
calls = { any_call_decode = ["=decode"] }
mainly = true
---*/
void any_call_decode(void);
int any_more(void);
int decode_symbol(void *, int);

void plan(void) {
    while (any_more()) any_call_decode();
}

int example_until_an_error(void *state, const int *contexts, int count) {
    for (int i = 0; i < count; i++)
        if (decode_symbol(state, contexts[i]) < 0) return -1;
    return 0;
}

void unlike_only_on_the_way_out(void *state, const int *contexts, int count) {
    for (int i = 0; i < count; i++)
        if (contexts[i] < 0) {
            decode_symbol(state, 0);
            return;
        }
}

/* Indexes by the length, so every item is decoded with a context from past the end. */
int bug_same_context(void *state, const int *contexts, int count) {
    for (int i = 0; i < count; i++)
        if (decode_symbol(state, contexts[count]) < 0) return -1;
    return 0;
}
