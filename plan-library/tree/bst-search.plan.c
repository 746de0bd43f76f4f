/*---
summary = "Looks for {key} in the search tree {root}."
family = "tree"
distinctive = true
shapes = { root = "tree" }
requires = ["sorted(root)", "distinct(root)"]
trace = "probes"
libc = "tfind"
specialises = ["trie-descent", "try-each"]
---*/
struct node { int key; struct node *left, *right; };
int any_more(void), any_less(int);

struct node *plan(struct node *root, int key) {
    while (root && root->key != key) root = key < root->key ? root->left : root->right;
    return root;
}

/* Descends the search tree at {top}, going left or right by how each node's key compares. */
struct node *variant_any_comparison(struct node *top) {
    struct node *node = top;
    while (any_more()) {
        if (any_less(node->key)) node = node->left;
        else node = node->right;
    }
    return node;
}

struct branch { int key; struct branch *children[2]; };
/* Descends the search tree at {top}, going left or right by how each node's key compares. */
struct branch *variant_array_of_children(struct branch *top, int left, int right) {
    struct branch *node = top;
    while (any_more()) {
        if (any_less(node->key)) node = node->children[left];
        else node = node->children[right];
    }
    return node;
}

int example_recursive(const struct node *t, int x) {
    if (!t) return 0;
    if (x > t->key) return example_recursive(t->right, x);
    return x == t->key || example_recursive(t->left, x);
}

struct item { const void *name; struct item *child[2]; };
struct map { struct item *top; int (*order)(const void *, const void *); };

struct item *example_callback(const struct map *m, const void *name) {
    struct item *at = m->top;
    for (int sign; at && (sign = m->order(name, at->name));) at = at->child[sign > 0];
    return at;
}

/* The same answers, from looking on both sides. */
struct node *unlike_exhaustive(struct node *root, int key) {
    if (!root || root->key == key) return root;
    struct node *found = unlike_exhaustive(root->left, key);
    return found ? found : unlike_exhaustive(root->right, key);
}

/* Always goes left. */
struct node *unlike_leftmost(struct node *root) {
    while (root && root->left) root = root->left;
    return root;
}

/* Goes on only where the branch has ended, and so follows a null pointer. */
struct node *bug_end_test_inverted(struct node *root, int key) {
    while (root == 0 && root->key != key) root = key < root->key ? root->left : root->right;
    return root;
}
