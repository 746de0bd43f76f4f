/*---
summary = "Finds the end of {items}: the first entry that is null or zero."
family = "search"
specialises = ["linear-search"]
alone = true
---*/
int plan(void **items) {
    int count = 0;
    while (items[count]) count++;
    return count;
}

struct entry { const char *key; int code; };

/* Finds the end of the table {entries}: the first entry whose {key} is null or zero. */
int variant_table(const struct entry *entries) {
    int count = 0;
    while (entries[count].key) count++;
    return count;
}

char **example_pointer(char **environment) {
    for (; *environment != 0; environment++) {}
    return environment;
}

int unlike_first_in_use(void **slots) {
    int at = 0;
    while (!slots[at]) at++;
    return at;
}

/* Never sets the count to 0, so it starts from an unknown place. */
int bug_not_initialised(void **items) {
    int count;
    while (items[count]) count++;
    return count;
}
