/*---
summary = "Counts the nodes of the tree at {root}."
family = "tree"
shapes = { root = "tree" }
specialises = ["tree-walk"]
---*/
struct node { int key; struct node *left, *right; };

int plan(const struct node *root) {
    if (!root) return 0;
    return 1 + plan(root->left) + plan(root->right);
}

/* Adds up the values in the tree at {root}. */
int variant_total(const struct node *root) {
    if (!root) return 0;
    return root->key + variant_total(root->left) + variant_total(root->right);
}

int example_running_count(const struct node *t) {
    if (t == 0) return 0;
    int n = example_running_count(t->right);
    n += example_running_count(t->left);
    return ++n;
}

int example_choice(const struct node *t) { return t ? example_choice(t->left) + 1 + example_choice(t->right) : 0; }

int unlike_leaves(const struct node *t) {
    if (!t) return 0;
    return t->left || t->right ? unlike_leaves(t->left) + unlike_leaves(t->right) : 1;
}
