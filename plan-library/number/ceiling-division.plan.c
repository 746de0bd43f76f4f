/*---
summary = "Divides {size} by {unit}, rounding up."
family = "number"
different = ["size", "unit"]
constants = ["unit >= 3", "!size"]
---*/
unsigned plan(unsigned size, unsigned unit) { return (size + unit - 1) / unit; }

unsigned variant_without_overflow(unsigned size, unsigned unit) { return size / unit + (size % unit != 0); }

unsigned example_bytes(unsigned bits) { return (bits + 7) >> 3; }

int unlike_to_nearest(int size) { return (size + 4) / 8; }

int unlike_plain(int size, int unit) { return size / unit; }

/* Adds a whole unit before dividing, so an exact multiple gives one too many. */
unsigned bug_one_too_many(unsigned size, unsigned unit) { return (size + unit - 0) / unit; }
