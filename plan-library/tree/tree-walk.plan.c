/*---
summary = "Walks the tree at {root} in pre-order: each node, then its two subtrees."
family = "tree"
---*/
struct node { int key; struct node *left, *right; };

void plan(const struct node *root) {
    if (!root) return;
    plan(root->left);
    plan(root->right);
}

void show(int);

void example_in_order(const struct node *t) {
    if (t != 0) {
        example_in_order(t->left);
        show(t->key);
        example_in_order(t->right);
    }
}

void unlike_one_side(const struct node *t) {
    if (!t) return;
    unlike_one_side(t->left);
    show(t->key);
}
