/*---
summary = "Calls {any_call_read_or_write}, which may handle only a part of the data, until all is done."
family = "io"
calls = { any_call_read_or_write = ["=read", "fread", "pread", "xread", "write", "send", "recv", "=sendfile", "splice", "getrandom"] }
specialises = ["read-until-end", "write-each", "sum", "sum-of-terms", "retry-interrupted", "sum-of-results", "print-each", "try-each"]
avoids = ["ahead"]
---*/
int any_more(void);
long read(int, void *, unsigned long);
long write(int, const void *, unsigned long);
long any_call_read_or_write(long);
int any_remains(long);
long any_step(long, long);

void plan(long progress) {
    while (any_more() && any_remains(progress)) progress = any_step(progress, any_call_read_or_write(progress));
}

int example_write(int fd, const char *p, long n) {
    while (n > 0) {
        long sent = write(fd, p, n);
        if (sent <= 0) return -1;
        p += sent;
        n -= sent;
    }
    return 0;
}

long unlike_total(int fd, char *block) {
    long total = 0, n;
    while ((n = read(fd, block, 512)) > 0) total += n;
    return total;
}

/* Never moves on in the buffer, so a short write sends the same bytes again. */
int bug_pointer_never_moves(int fd, const char *p, long n) {
    while (n > 0) {
        long sent = write(fd, p, n);
        if (sent <= 0) return -1;
        p += 0;
        n -= sent;
    }
    return 0;
}
