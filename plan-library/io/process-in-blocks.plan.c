/*---
summary = "Works through {left} in pieces of at most {limit}."
family = "io"
constants = ["limit >= 16"]
calls = { any_call_process = ["process", "transform", "update", "compress", "encrypt", "decrypt", "block"] }
specialises = ["try-each", "minimum", "sum-of-results", "transfer-all"]
---*/
int any_more(void);
long write(int, const void *, unsigned long);
long any_room(void);
void any_call_process(const char *);
long any_call_part(void);

void plan(long left, long limit) {
    while (any_more()) left -= left < limit ? left : limit;
}

/* Works through {left} in pieces, each as large as there is room for. */
void variant_as_much_as_fits(long left) {
    while (any_more()) {
        long room = any_room();
        left -= left < room ? left : room;
    }
}

/* Works through its data in pieces of at most {limit}, keeping its place in {done}. */
void variant_counting_up(long size, long limit) {
    for (long done = 0; any_more();) done += size - done < limit ? size - done : limit;
}

/* Passes {data} to {any_call_process} in blocks of {limit}. */
void variant_whole_blocks(const char *data, long limit, int blocks) {
    for (int i = 0; i < blocks; i++) any_call_process(data + i * limit);
}

/* Works through {left} in pieces of at most {piece}, which is cut down for the last. */
void variant_piece_cut_down(long left, long piece) {
    while (any_more()) {
        if (left < piece) piece = left;
        left -= any_call_part();
    }
}

void example_clipped(int fd, const char *p, unsigned long n) {
    while (n) {
        unsigned long piece = n;
        if (piece > 4096) piece = 4096;
        write(fd, p, piece);
        p += piece;
        n -= piece;
    }
}

void unlike_halving(long left) {
    while (left > 1) left -= left / 2;
}

/* Passes the same place every time, and that is just past the last block. */
void bug_same_block(const char *data, long limit, int blocks) {
    for (int i = 0; i < blocks; i++) any_call_process(data + blocks * limit);
}

/* Never sets its place to 0, so it starts from an unknown one. */
void bug_not_initialised(long size, long limit) {
    for (long done; any_more();) done += size - done < limit ? size - done : limit;
}
