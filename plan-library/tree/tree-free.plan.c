/*---
summary = "Releases every node of the tree at {root}, subtrees first."
family = "tree"
specialises = ["tree-traversal"]
---*/
struct node { int key; struct node *left, *right; };
void any_release(struct node *);
int any_condition(void);
void free(void *);

void plan(struct node *root) {
    if (any_condition()) plan(root->left);
    if (any_condition()) plan(root->right);
    if (any_condition()) any_release(root);
}

void example_children_tested(struct node *t) {
    if (t->right) example_children_tested(t->right);
    if (t->left) example_children_tested(t->left);
    free(t);
}

void unlike_list(struct node *t) {
    if (!t) return;
    unlike_list(t->right);
    free(t);
}
