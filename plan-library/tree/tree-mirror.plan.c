/*---
summary = "Mirrors the tree at {root}, exchanging the subtrees of every node."
family = "tree"
specialises = ["tree-walk"]
uses = ["swap"]
---*/
struct node { int key; struct node *left, *right; };

void plan(struct node *root) {
    if (!root) return;
    struct node *left = root->left, *right = root->right;
    root->left = right;
    root->right = left;
    plan(left);
    plan(right);
}

/* Mirrors the tree at {root}, putting the mirror image of each subtree on the other side. */
struct node *variant_returning(struct node *root) {
    if (!root) return 0;
    struct node *left = variant_returning(root->left), *right = variant_returning(root->right);
    root->left = right;
    root->right = left;
    return root;
}

void example_exchange_last(struct node *t) {
    if (t) {
        example_exchange_last(t->right);
        example_exchange_last(t->left);
        struct node *held = t->right;
        t->right = t->left;
        t->left = held;
    }
}

void unlike_only_the_root(struct node *t) {
    struct node *held = t->right;
    t->right = t->left;
    t->left = held;
}

/* Puts the same subtree on both sides, so the other is lost. */
void bug_subtree_lost(struct node *root) {
    if (!root) return;
    struct node *left = root->left, *right = root->right;
    root->left = right;
    root->right = right;
    bug_subtree_lost(left);
    bug_subtree_lost(right);
}
