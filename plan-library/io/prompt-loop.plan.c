/*---
summary = "Prompts and reads an answer, again and again, until the answer is one that ends the loop."
family = "io"
specialises = ["read-until-end", "linear-search", "print-repeatedly"]
---*/
int any_more(void);
int scanf(const char *, ...);
int puts(const char *);
void handle(int);
void any_print_only(void);
int any_accepts(int);

void plan(const char *format) {
    while (any_more()) {
        int answer;
        any_print_only();
        scanf(format, &answer);
        if (any_accepts(answer)) break;
    }
}

/* Asks again for {answer} for as long as it is not acceptable. */
void variant_asking_again(const char *format, int answer) {
    while (any_more() && any_accepts(answer)) {
        any_print_only();
        scanf(format, &answer);
    }
}

int example_positive(void) {
    int n;
    do {
        puts("How many?");
        scanf("%d", &n);
    } while (n <= 0);
    return n;
}

void unlike_fixed_count(int count) {
    for (int value; count > 0; count--) {
        puts("Next?");
        scanf("%d", &value);
        handle(value);
    }
}
