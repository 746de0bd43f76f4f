#define MAX(a, b) ((a) > (b) ? \
    (a) : (b))
#define NAME(x, ...) x##_t __VA_OPT__(#x)
typedef struct node { struct node *next; int key : 4; union { char c[2]; }; } node;
enum colour { RED = 1 << 2, GREEN };
static const int sizes[] = {1, 2};
old(a, b) char *a; { return a[b]; }
/* A comment. */
int walk(node *n, NAME(size) count, ...) {
    node first = {.key = GREEN, {"a"}}, all[] = {0, 1, [2] = {0}}; // Another.
    for (int i = 0; i < sizeof sizes; i++) {
#if defined(A) && B > 1
        if (n) {
#else
        while (count--) {
#endif
            switch (MAX(i, 'x')) { case 1 ... 2: break; default: goto out; }
        }
    }
    do n = ({ (node *)old("s" "t", 1.5e3); }); while (_Generic(n, int: 0, default: n->next));
out:
    each(n) { va_arg(ap, long); }
    return (typeof(n->key))-1 ?: (int[]){1}[0];
}
