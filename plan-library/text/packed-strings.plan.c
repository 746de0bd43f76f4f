/*---
summary = "Steps from one to the next of the strings that lie end to end at {text}."
family = "text"
specialises = ["sum-of-terms", "sum"]
---*/
int any_more(void);
unsigned long strlen(const char *);

void plan(const char *text) {
    while (any_more()) text += strlen(text) + 1;
}

void variant_offset(const char *text) {
    for (int at = 0; any_more();) at += strlen(text + at) + 1;
}

const char *example_nth(const char *names, int n) {
    for (; n > 0; n--) {
        const char *end = names + strlen(names);
        names = end + 1;
    }
    return names;
}

unsigned long unlike_space_needed(const char **texts, int count) {
    unsigned long size = 0;
    for (int i = 0; i < count; i++) size += strlen(texts[i]) + 1;
    return size;
}

/* Counts away from 0, so it steps on past the last string. */
const char *bug_counts_up(const char *names, int n) {
    for (; n > 0; n++) {
        const char *end = names + strlen(names);
        names = end + 1;
    }
    return names;
}

/* Never sets the offset to 0, so it starts from an unknown place. */
void bug_not_initialised(const char *text) {
    for (int at; any_more();) at += strlen(text + at) + 1;
}
