/*---
summary = "Adds up products in {total}, with {any_call_madd}."
family = "reduce"
calls = { any_call_madd = ["fma", "fmaf", "fmadd", "madd", "vmla", "vmlal", "vfma"] }
specialises = ["for-each"]
---*/
int any_call_madd(int);

int plan(int count) {
    int total = 0;
    for (int i = 0; i < count; i++) total = any_call_madd(total);
    return total;
}

typedef struct { float lanes[4]; } quad;
quad quad_load(const float *), quad_fmadd(quad, quad, quad), quad_max(quad, quad);

quad example_dot_product(const float *a, const float *b, int n, quad sums) {
    for (; n >= 4; n -= 4, a += 4, b += 4) sums = quad_fmadd(quad_load(a), quad_load(b), sums);
    return sums;
}

quad unlike_largest(const float *a, int n, quad best) {
    for (int i = 0; i < n; i += 4) best = quad_max(quad_load(a + i), best);
    return best;
}

/* Adds each vector to what is left, so it reads on past the end of the arrays. */
quad bug_counts_up(const float *a, const float *b, int n, quad sums) {
    for (; n >= 4; n += 4, a += 4, b += 4) sums = quad_fmadd(quad_load(a), quad_load(b), sums);
    return sums;
}
