/*---
summary = "Parses the command-line options with {any_call_getopt}."
family = "io"
calls = { any_call_getopt = ["getopt"] }
specialises = ["linear-search", "any-or-all"]
---*/
int any_more(void);
void handle_text(const char *);
void any_call_getopt(void);

void plan(void) {
    while (any_more()) any_call_getopt();
}

int getopt(int, char **, const char *);

int example_switch(int argc, char **argv) {
    int verbose = 0;
    for (int c; (c = getopt(argc, argv, "vq")) != -1;) {
        switch (c) {
        case 'v': verbose++; break;
        case 'q': verbose = 0; break;
        }
    }
    return verbose;
}

void unlike_operands(int argc, char **argv) {
    for (int i = 1; i < argc; i++) handle_text(argv[i]);
}
