/*---
summary = "Limits {value} to the range from {low} to {high}."
family = "number"
different = ["value", "low", "high", "floor", "ceiling"]
constants = ["!value", "low", "high", "low < high", "floor < ceiling"]
---*/
// In a maximum of two variables nothing shows which is the value and which the bound. So in each form the bounds are
// constants, or the value is overwritten, or a bound is what the code falls back on.

int plan(int value, int low, int high) {
    int raised = value < low ? low : value;
    return raised > high ? high : raised;
}

int variant_top_first(int value, int low, int high) {
    int lowered = value > high ? high : value;
    return lowered < low ? low : lowered;
}

/* Limits {value} to the range from {floor} to {ceiling}. */
int variant_in_place(int value, int floor, int ceiling) {
    if (value < floor) value = floor;
    if (value > ceiling) value = ceiling;
    return value;
}

/* Limits {value} to the range from {floor} to {ceiling}. */
int variant_in_place_top_first(int value, int floor, int ceiling) {
    if (value > ceiling) value = ceiling;
    if (value < floor) value = floor;
    return value;
}

/* Limits {value} to the range from {floor} to {ceiling}. */
int variant_one_choice(int value, int floor, int ceiling) {
    return value < floor ? floor : value > ceiling ? ceiling : value;
}

/* Limits {value} to the range from {floor} to {ceiling}. */
int variant_one_choice_top_first(int value, int floor, int ceiling) {
    return value > ceiling ? ceiling : value < floor ? floor : value;
}

struct range { int from, to, now; };

double example_branches(double gain) {
    if (gain < 0) gain = 0;
    if (gain > 10) gain = 10;
    return gain;
}

int example_column(int x, int width) {
    if (x < 0) x = 0;
    if (x > width - 1) x = width - 1;
    return x;
}

void example_fields(struct range *r, int step) {
    int next = r->now + step;
    if (next < r->from) next = r->from;
    else if (next > r->to) next = r->to;
    r->now = next;
}

int unlike_smallest_of_three(int a, int b, int c) {
    int least = a < b ? a : b;
    return least < c ? least : c;
}

int unlike_capped_magnitude(int x) {
    int magnitude = x < 0 ? -x : x;
    return magnitude > 100 ? 100 : magnitude;
}

int unlike_capped_larger(int width, int height) {
    int side = width > height ? width : height;
    return side > 100 ? 100 : side;
}

/* Gives a value that is too large the lower bound, where it should get the upper one. */
int bug_same_bound_twice(int value, int floor, int ceiling) {
    return value < floor ? floor : value > ceiling ? floor : value;
}

/* Assigns the value to itself where it should take the bound, so large values get through. */
int bug_changes_nothing(int value, int floor, int ceiling) {
    if (value < floor) value = floor;
    if (value > ceiling) value = value;
    return value;
}
