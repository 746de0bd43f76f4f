/*---
summary = "Finds the middle one of {a}, {b} and {c}."
family = "statistics"
distinctive = true
specialises = ["clamp"]
---*/
int plan(int a, int b, int c) {
    int middle = c;
    if (b < c) {
        if (a < b) middle = b;
        else if (a < c) middle = a;
    } else if (a > b)
        middle = b;
    else if (a > c)
        middle = a;
    return middle;
}

int example_between(int x, int y, int z) {
    if ((y <= x && x <= z) || (z <= x && x <= y)) return x;
    if ((x <= y && y <= z) || (z <= y && y <= x)) return y;
    return z;
}

double example_bounds(double x, double y, double z) {
    double low = x < y ? x : y, high = x < y ? y : x;
    return z < low ? low : z > high ? high : z;
}

/* The greatest of the three. */
int unlike_greatest(int a, int b, int c) {
    if (a > b) return a > c ? a : c;
    return b > c ? b : c;
}

/* Gives the middle one only when the bounds are in order. */
int unlike_clamp(int value, int low, int high) {
    if (value < low) return low;
    if (value > high) return high;
    return value;
}

/* One comparison is the wrong way round. */
int bug_comparison_reversed(int a, int b, int c) {
    int middle = c;
    if (b < c) {
        if (a > b) middle = b;
        else if (a < c) middle = a;
    } else if (a > b)
        middle = b;
    else if (a > c)
        middle = a;
    return middle;
}
