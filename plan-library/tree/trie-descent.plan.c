/*---
summary = "Descends the trie at {root}, taking the branch that each of {key} picks."
family = "tree"
shapes = { key = "sequence[length]" }
specialises = ["for-each", "linear-search"]
---*/
struct node { struct node *children[26]; int ends_here; };
int any_index(int);

struct node *plan(struct node *root, const char *key, int length) {
    struct node *node = root;
    for (int i = 0; i < length; i++) node = node->children[any_index(key[i])];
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
