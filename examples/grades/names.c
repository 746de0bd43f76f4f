/* The built-in plans see only a count here. `plansight plans learn` can teach them more. */

int count_initials(const char *name) {
    int initials = 0;
    char before = ' ';
    for (; *name; name++) {
        if (before == ' ' && *name != ' ') initials++;
        before = *name;
    }
    return initials;
}

int title_words(const char title[]) {
    int found = 0, at = 0;
    char last = ' ';
    while (title[at] != '\0') {
        if (last == ' ' && title[at] != ' ') found += 1;
        last = title[at++];
    }
    return found;
}
