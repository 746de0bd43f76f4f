/*---
summary = "Passes {image} to {any_call_row}, a row at a time."
family = "io"
calls = { any_call_row = ["row", "scanline"] }
specialises = ["for-each", "try-each", "read-until-end", "write-each"]
constants = ["!stride"]
mainly = true
---*/
void any_call_row(char *);
void write_row(void *, const char *);
void shade_pixel(char *);

void plan(char *image, int height, long stride) {
    for (int y = 0; y < height; y++) any_call_row(image + y * stride);
}

/* Passes each of {rows} to {any_call_row}. */
void variant_row_pointers(char **rows, int height) {
    for (int y = 0; y < height; y++) any_call_row(rows[y]);
}

void example_moving_pointer(void *file, const char *row, int height, long step) {
    while (height-- > 0) {
        write_row(file, row);
        row += step;
    }
}

void unlike_down_a_column(char *image, int height, long stride) {
    for (int y = 0; y < height; y++) shade_pixel(image + y * stride);
}

/* Goes on for one row too many, past the end of the image. */
void bug_one_row_too_many(char *image, int height, long stride) {
    for (int y = 0; y <= height; y++) any_call_row(image + y * stride);
}
