/*---
summary = "Shuffles {items}, exchanging each element with one that a call picks."
family = "array"
specialises = ["map-in-place", "scatter", "gather", "fill-at-random"]
uses = ["swap"]
---*/
int any_call(void);
int any_place(int);

void plan(int *items, int count) {
    for (int i = 0; i < count; i++) {
        int other = any_place(any_call()), held = items[i];
        items[i] = items[other];
        items[other] = held;
    }
}

int rand(void);

void example_from_the_end(char *deck, int n) {
    while (n > 1) {
        int pick = rand() % n--;
        char card = deck[pick];
        deck[pick] = deck[n];
        deck[n] = card;
    }
}

void example_chosen_place_first(int *items, int count) {
    for (int i = 0; i < count; i++) {
        int other = any_place(any_call()), held = items[other];
        items[other] = items[i];
        items[i] = held;
    }
}

void unlike_mirrored(int *items, int count) {
    for (int i = 0; i < count / 2; i++) {
        int held = items[i];
        items[i] = items[count - 1 - i];
        items[count - 1 - i] = held;
    }
}

/* Exchanges the place past the end too, so an element can be lost there. */
void bug_past_the_end(int *items, int count) {
    for (int i = 0; i <= count; i++) {
        int other = any_place(any_call()), held = items[i];
        items[i] = items[other];
        items[other] = held;
    }
}
