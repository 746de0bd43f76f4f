/*---
summary = "Visits the tree at {root} in order: one subtree, then the node, with {any_call}, then the other subtree."
family = "tree"
specialises = ["tree-walk"]
---*/
struct node { int key; struct node *left, *right; };
void any_call(int);
void show(const char *, int);

void plan(const struct node *root) {
    if (!root) return;
    plan(root->left);
    any_call(root->key);
    plan(root->right);
}

/* Visits the tree at {root} in pre-order: each node, with {any_call}, before its subtrees. */
void variant_pre_order(const struct node *root) {
    if (!root) return;
    any_call(root->key);
    variant_pre_order(root->left);
    variant_pre_order(root->right);
}

/* Visits the tree at {root} in post-order: each node, with {any_call}, after its subtrees. */
void variant_post_order(const struct node *root) {
    if (!root) return;
    variant_post_order(root->left);
    variant_post_order(root->right);
    any_call(root->key);
}

void example_labelled(const char *label, const struct node *t) {
    if (t) {
        show(label, t->key);
        example_labelled(label, t->left);
        example_labelled(label, t->right);
    }
}

void unlike_nodes_unused(const struct node *t) {
    if (!t) return;
    unlike_nodes_unused(t->left);
    show("node", 0);
    unlike_nodes_unused(t->right);
}
