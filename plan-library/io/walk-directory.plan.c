/*---
summary = "Lists the entries of a directory, and takes them in turn."
family = "io"
calls = { any_call_readdir_only = ["readdir"] }
specialises = ["read-until-end"]
---*/
int any_more(void);
void handle_text(const char *);
void any_call_readdir_only(void);

void plan(void) {
    while (any_more()) any_call_readdir_only();
}

struct entry { char name[256]; };
struct entry *readdir(void *);

void example_visible(void *d) {
    for (;;) {
        struct entry *e = readdir(d);
        if (e == 0) break;
        if (e->name[0] != '.') handle_text(e->name);
    }
}

void unlike_first_of_each(void **directories, int count) {
    for (int i = 0; i < count; i++) handle_text(readdir(directories[i])->name);
}
