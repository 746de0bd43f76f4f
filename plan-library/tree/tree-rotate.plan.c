/*---
summary = "Rotates the tree at {root}: its child {pivot} takes its place."
family = "tree"
specialises = ["list-push", "list-insert-after"]
---*/
struct node { int key; struct node *left, *right, *parent; };

struct node *plan(struct node *root) {
    struct node *pivot = root->right;
    root->right = pivot->left;
    pivot->left = root;
    return pivot;
}

/* Rotates the tree at {root}: its child {pivot} takes its place and its parent. */
void variant_with_parents(struct node *root) {
    struct node *pivot = root->right;
    root->right = pivot->left;
    pivot->left = root;
    pivot->parent = root->parent;
    root->parent = pivot;
}

void example_in_place(struct node **link) {
    struct node *top = *link, *child = top->left, *inner = child->right;
    child->right = top;
    top->left = inner;
    if (inner) inner->parent = top;
    *link = child;
}

/* Exchanges two neighbours of a list. */
struct node *unlike_one_kind_of_link(struct node *a) {
    struct node *b = a->right;
    a->right = b->right;
    b->right = a;
    return b;
}

/* Overwrites the inner subtree before moving it, so it is lost and the old root points to itself. */
struct node *bug_subtree_lost(struct node *root) {
    struct node *pivot = root->right;
    pivot->left = root;
    root->right = pivot->left;
    return pivot;
}
