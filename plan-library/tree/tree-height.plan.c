/*---
summary = "Works out the height of the tree at {root}: one more than that of its taller subtree."
family = "tree"
shapes = { root = "tree" }
specialises = ["tree-walk", "maximum"]
---*/
struct node { int key; struct node *left, *right; };

int plan(const struct node *root) {
    if (!root) return 0;
    int left = plan(root->left), right = plan(root->right);
    return 1 + (left > right ? left : right);
}

int variant_counted_first(const struct node *root) {
    if (!root) return 0;
    int left = variant_counted_first(root->left) + 1, right = variant_counted_first(root->right) + 1;
    return left > right ? left : right;
}

int example_taller_kept(const struct node *t) {
    if (t == 0) return 0;
    int a = example_taller_kept(t->right);
    int b = example_taller_kept(t->left);
    if (b > a) a = b;
    return a + 1;
}

int unlike_size(const struct node *t) { return t ? 1 + unlike_size(t->left) + unlike_size(t->right) : 0; }
