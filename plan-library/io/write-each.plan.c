/*---
summary = "Writes out each of {items} with {any_call_write}."
family = "io"
shapes = { items = "sequence[count]" }
calls = { any_call_write = ["=write", "fwrite", "xwrite", "writev", "=emit", "=output", "=dump", "=serialize"] }
alone = true
specialises = ["add-each", "try-each", "build-up"]
---*/
long write(int, const void *, unsigned long);
void any_call_write(int);

void plan(const int *items, int count) {
    for (int i = 0; i < count; i++) any_call_write(items[i]);
}

struct record { int id; struct record *next; };
int archive_write_u32(void *, int);

int example_list(void *archive, const struct record *record) {
    for (; record; record = record->next)
        if (archive_write_u32(archive, record->id) < 0) return -1;
    return 0;
}

void unlike_zeros(void *archive, int count) {
    while (count--) archive_write_u32(archive, 0);
}

void unlike_parts_of_one_buffer(int fd, const char *data, long left) {
    while (left > 0) {
        long written = write(fd, data, left);
        data += written;
        left -= written;
    }
}

/* Writes out an item from past the end. */
void bug_past_the_end(const int *items, int count) {
    for (int i = 0; i <= count; i++) any_call_write(items[i]);
}
