/*---
summary = "Walks the tree at {root}, recursing into both subtrees of each node."
family = "tree"
---*/
struct node { int key; struct node *left, *right; };

void plan(const struct node *root) {
    if (!root) return;
    plan(root->left);
    plan(root->right);
}

void example_with_depth(struct node *t, int depth) {
    if (t != 0) {
        t->key = depth;
        example_with_depth(t->right, depth + 1);
        example_with_depth(t->left, depth + 1);
    }
}

void unlike_one_side(struct node *t) {
    if (!t) return;
    unlike_one_side(t->left);
    t->key = 0;
}
