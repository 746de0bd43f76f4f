/*---
summary = "Unwinds a failure down a ladder of labels: each jump lands where what was acquired so far is undone, with {any_call_release} and then {any_call_release_earlier}."
family = "memory"
[calls]
any_call_release = [
    "free", "close", "destroy", "release", "unlock", "unmap", "cleanup", "=put", "unref", "decref", "delete", "del",
    "=fini", "deinit", "dispose", "unregister", "unlink", "remove", "clear",
]
any_call_release_earlier = [
    "free", "close", "destroy", "release", "unlock", "unmap", "cleanup", "=put", "unref", "decref", "delete", "del",
    "=fini", "deinit", "dispose", "unregister", "unlink", "remove", "clear",
]
---*/
int any_failure(void);
void any_call_release(void);
void any_call_release_earlier(void);

int plan(void) {
    if (any_failure()) goto undo_first;
    if (any_failure()) goto undo_second;
    return 0;
undo_second:
    any_call_release();
undo_first:
    any_call_release_earlier();
    return -1;
}

void *malloc(unsigned long);
void free(void *);
int open(const char *, int), close(int), lock_init(int *), lock_destroy(int *), start(void *);
struct session { int file, lock; char *buffer; };

struct session *example_constructor(const char *path) {
    struct session *s = malloc(sizeof *s);
    if (!s) goto no_session;
    s->file = open(path, 0);
    if (s->file < 0) goto no_file;
    if (lock_init(&s->lock) != 0) goto no_lock;
    if (start(s) != 0) goto not_started;
    return s;
not_started:
    lock_destroy(&s->lock);
no_lock:
    close(s->file);
no_file:
    free(s);
no_session:
    return 0;
}

int example_success_falls_through_too(const char *path) {
    int status = -1, file = open(path, 0);
    if (file < 0) return -1;
    char *buffer = malloc(4096);
    if (!buffer) goto close_file;
    if (start(buffer) < 0) goto free_buffer;
    status = 0;
free_buffer:
    free(buffer);
close_file:
    close(file);
    return status;
}

int unlike_one_label(char *first, char *second) {
    if (start(first)) goto failed;
    if (start(second)) goto failed;
    return 0;
failed:
    free(second);
    free(first);
    return -1;
}

int unlike_separate_endings(char *first, char *second) {
    if (start(first)) goto bad_first;
    if (start(second)) goto bad_second;
    return 0;
bad_second:
    free(second);
    return -2;
bad_first:
    free(first);
    return -1;
}
