/*---
summary = "Descends the trie at {root}, taking the branch that each of {key} picks."
family = "tree"
shapes = { key = "sequence[length]" }
specialises = ["for-each", "linear-search"]
---*/
struct node { struct node *children[26]; int ends_here; };
int any_index(int);
struct node *any_call(void);

struct node *plan(struct node *root, const char *key, int length) {
    struct node *node = root;
    for (int i = 0; i < length; i++) node = node->children[any_index(key[i])];
    return node;
}

/* Descends the trie at {root} along {key}, adding the branches that are missing. */
struct node *variant_adding(struct node *root, const char *key, int length) {
    struct node *node = root;
    for (int i = 0; i < length; i++) {
        struct node **branch = &node->children[any_index(key[i])];
        if (!*branch) *branch = any_call();
        node = *branch;
    }
    return node;
}

int example_word(const struct node *t, const char *word) {
    while (*word) {
        t = t->children[*word++ - 'a'];
        if (!t) return 0;
    }
    return t->ends_here;
}

struct node *unlike_first_branch(struct node *t, int depth) {
    while (depth--) t = t->children[0];
    return t;
}

/* Takes each branch from the root, so only the last character counts. */
struct node *bug_always_from_the_root(struct node *root, const char *key, int length) {
    struct node *node = root;
    for (int i = 0; i < length; i++) node = root->children[any_index(key[i])];
    return node;
}

/* Starts from 1, so keys that differ only in their first character share a node. */
struct node *bug_first_left_out(struct node *root, const char *key, int length) {
    struct node *node = root;
    for (int i = 1; i < length; i++) node = node->children[any_index(key[i])];
    return node;
}
