/*---
summary = "Repeats a call for as long as a signal interrupts it."
family = "io"
alone = true
specialises = ["retry", "wait-until", "read-until-end", "linear-search"]
---*/
#include <errno.h>
int any_more(void);
long read(int, void *, unsigned long);
int any_call(void);
int any_failed(int);

void plan(void) {
    while (any_failed(any_call()) && errno == EINTR && any_more()) {}
}

long example_forever(int fd, char *buffer, unsigned long size) {
    for (;;) {
        long got = read(fd, buffer, size);
        if (got < 0 && errno == EINTR) continue;
        return got;
    }
}

long example_do(int fd, char *buffer, unsigned long size) {
    long got;
    do got = read(fd, buffer, size);
    while (got == -1 && EINTR == errno);
    return got;
}

void unlike_drain(int fd, char *buffer, unsigned long size) {
    while (read(fd, buffer, size) > 0) {}
}
