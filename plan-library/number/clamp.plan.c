/*---
summary = "Limits {value} to the range from {low} to {high}."
family = "number"
different = ["value", "low", "high"]
constants = ["!value", "low", "high", "low < high"]
---*/
int plan(int value, int low, int high) { return value < low ? low : value > high ? high : value; }

int variant_in_two_steps(int value, int low, int high) {
    int raised = value < low ? low : value;
    return raised > high ? high : raised;
}

int variant_top_first(int value, int low, int high) {
    int lowered = value > high ? high : value;
    return lowered < low ? low : lowered;
}

double example_branches(double gain) {
    if (gain < 0) gain = 0;
    if (gain > 10) gain = 10;
    return gain;
}

int unlike_smallest_of_three(int a, int b, int c) {
    int least = a < b ? a : b;
    return least < c ? least : c;
}

int unlike_capped_magnitude(int x) {
    int magnitude = x < 0 ? -x : x;
    return magnitude > 100 ? 100 : magnitude;
}
