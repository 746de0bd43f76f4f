/*---
summary = "Inserts {key} into the search tree {root}, as a new leaf."
family = "tree"
distinctive = true
shapes = { root = "tree" }
requires = ["sorted(root)", "distinct(root)", "absent(root, key)"]
specialises = ["bst-search"]
libc = "tsearch"
calls = { any_call_new = ["new", "alloc", "create", "make", "newnode", "getnode"] }
---*/
struct node { int key; struct node *left, *right, *parent; };
void *malloc(unsigned long);
struct node *any_call_new(void);
int any_less(void), any_greater(void);

struct node *plan(struct node *root, int key) {
    struct node **link = &root;
    while (*link) link = key < (*link)->key ? &(*link)->left : &(*link)->right;
    struct node *leaf = malloc(sizeof *leaf);
    leaf->key = key;
    leaf->left = leaf->right = 0;
    *link = leaf;
    return root;
}

/* Inserts a new leaf into the search tree {top}, recursing into the side where it belongs. */
struct node *variant_recursive(struct node *top) {
    if (!top) return any_call_new();
    if (any_less()) top->left = variant_recursive(top->left);
    if (any_greater()) top->right = variant_recursive(top->right);
    return top;
}

struct node *example_recursive(struct node *t, struct node *leaf) {
    if (!t) return leaf;
    if (leaf->key < t->key) t->left = example_recursive(t->left, leaf);
    else if (leaf->key > t->key) t->right = example_recursive(t->right, leaf);
    return t;
}

struct node *new_leaf(int);

void example_trailing_pointer(struct node **top, int x) {
    struct node *above = 0;
    for (struct node *p = *top; p; p = x < p->key ? p->left : p->right) above = p;
    struct node *leaf = new_leaf(x);
    leaf->parent = above;
    if (!above) *top = leaf;
    else if (x < above->key) above->left = leaf;
    else above->right = leaf;
}

/* Descends in the same way, to cut a branch off. */
struct node *unlike_prune(struct node *root, int key) {
    if (!root || root->key == key) return 0;
    if (key < root->key) root->left = unlike_prune(root->left, key);
    else root->right = unlike_prune(root->right, key);
    return root;
}

/* Compares a node with itself, so a smaller key is never inserted. */
struct node *bug_compares_with_itself(struct node *t, struct node *leaf) {
    if (!t) return leaf;
    if (t->key < t->key) t->left = bug_compares_with_itself(t->left, leaf);
    else if (leaf->key > t->key) t->right = bug_compares_with_itself(t->right, leaf);
    return t;
}
