/*---
summary = "Tests whether {year} is a leap year."
family = "number"
---*/
int plan(int year) { return year % 4 == 0 && (year % 100 != 0 || year % 400 == 0); }

int variant_centuries_last(int year) { return (year % 4 == 0 && year % 100 != 0) || year % 400 == 0; }

int example_negations(unsigned y) { return !(y & 3) && (y % 100 || !(y % 400)); }

int unlike_every_fourth(int year) { return year % 4 == 0; }

/* Forgets that every fourth century is a leap year. */
int bug_no_fourth_century(int year) { return year % 4 == 0 && year % 100 != 0; }
