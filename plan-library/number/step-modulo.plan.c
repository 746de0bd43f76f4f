/*---
summary = "Steps {place} on by {step}, wrapping round, until it comes to one that it can use."
family = "number"
alone = true
constants = ["mask > 0"]
---*/
int any_more(void);
int any_test_only(unsigned);

unsigned plan(unsigned place, unsigned step, unsigned mask) {
    while (any_more() && any_test_only(place)) place = (place + step) & mask;
    return place;
}

unsigned variant_remainder(unsigned place, unsigned step, unsigned size) {
    while (any_more() && any_test_only(place)) place = (place + step) % size;
    return place;
}

int example_next_working_day(int day) {
    do day = (day + 1) % 7;
    while (day == 0 || day == 6);
    return day;
}

unsigned unlike_no_wrap(unsigned place, unsigned step, unsigned first) {
    while (place < first) place += step;
    return place;
}

/* Never steps on, so it loops for ever at a place that it cannot use. */
int bug_never_moves_on(int day) {
    do day = (day + 0) % 7;
    while (day == 0 || day == 6);
    return day;
}

/* Joins the tests with and, and since no place is both, it stops at the first. */
int bug_both_tests(int day) {
    do day = (day + 1) % 7;
    while (day == 0 && day == 6);
    return day;
}
