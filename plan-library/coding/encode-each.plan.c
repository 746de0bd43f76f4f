/*---
summary = "Encodes a run of items one after another, with {any_call_encode}."
family = "coding"
specialises = ["for-each", "try-each", "generate", "map", "retry"]
calls = { any_call_encode = ["=encode"] }
mainly = true
---*/
void any_call_encode(void);
int any_more(void);
int encode_symbol(void *, int);

void plan(void) {
    while (any_more()) any_call_encode();
}

int example_until_an_error(void *state, const int *contexts, int count) {
    for (int i = 0; i < count; i++)
        if (encode_symbol(state, contexts[i]) < 0) return -1;
    return 0;
}

void unlike_only_on_the_way_out(void *state, const int *contexts, int count) {
    for (int i = 0; i < count; i++)
        if (contexts[i] < 0) {
            encode_symbol(state, 0);
            return;
        }
}

/* Indexes by the length, so it encodes the same value each time, from past the end. */
int bug_same_item(void *state, const int *contexts, int count) {
    for (int i = 0; i < count; i++)
        if (encode_symbol(state, contexts[count]) < 0) return -1;
    return 0;
}
