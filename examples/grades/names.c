/* Initials, in a way that the built-in plans do not know: `plansight plans learn` makes a plan of it. */

int count_initials(const char *name) {
    int initials = 0;
    char before = ' ';
    for (; *name; name++) {
        if (before == ' ' && *name != ' ') initials++;
        before = *name;
    }
    return initials;
}
