/*---
summary = "Rounds {size} up to a multiple of {unit}."
family = "number"
different = ["size", "unit"]
constants = ["unit >= 2", "!size"]
specialises = ["ceiling-division"]
---*/
int plan(int size, int unit) { return (size + unit - 1) / unit * unit; }

int variant_by_mask(int size, int unit) { return (size + unit - 1) & ~(unit - 1); }

unsigned long example_words(unsigned long bytes) { return (7 + bytes) & ~7ul; }

int unlike_round_down(int size, int unit) { return size & ~(unit - 1); }

int unlike_lowest_bit_cleared(int size) { return size & (size - 1); }

/* Adds a whole unit before rounding down, so an exact multiple grows too. */
int bug_one_unit_too_many(int size, int unit) { return (size + unit - 0) / unit * unit; }
