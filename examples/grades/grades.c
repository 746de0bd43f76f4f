/* A term's marks. One of these functions has a slip, which `plansight check` finds. */

double average(const int *marks, int count) {
    double total = 0;
    for (int i = 0; i <= count; i++)
        total += marks[i];
    return total / count;
}

int passes(const int *marks, int count, int pass_mark) {
    int passed = 0;
    for (int i = 0; i < count; i++)
        if (marks[i] >= pass_mark) passed++;
    return passed;
}
