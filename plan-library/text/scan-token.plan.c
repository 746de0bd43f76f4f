/*---
summary = "Consumes input with {any_call_next_only}, for as long as its next character passes a test."
family = "text"
calls = { any_call_next_only = ["next", "nextc", "advance", "consume", "getc", "getchar"], any_isdigit = ["isspace", "isblank", "isdigit", "isxdigit", "isalpha", "isalnum"] }
specialises = ["read-until-end", "linear-search", "retry"]
alone = true
---*/
int any_more(void);
int isalnum(int);
int any_isdigit(int);
int any_character(void);
int any_test(void);
int isspace(int);
int isdigit(int);
void any_call_next_only(void);

void plan(void) {
    while (any_more() && any_isdigit(any_character())) any_call_next_only();
}

/* Consumes white space with {any_call_next_only}, looking ahead at {current}. */
void variant_spaces(int current) {
    while (any_more() && (isspace(current) || any_test())) any_call_next_only();
}

/* Consumes digits with {any_call_next_only}, looking ahead at {current}. */
void variant_digits(int current) {
    while (any_more() && (isdigit(current) || any_test())) any_call_next_only();
}

/* Consumes letters and digits with {any_call_next_only}, looking ahead at {current}. */
void variant_name(int current) {
    while (any_more() && (isalnum(current) || any_test())) any_call_next_only();
}

struct lexer { int current; };
void lexer_advance(struct lexer *);

void example_name(struct lexer *lexer) {
    while (isalnum(lexer->current) || lexer->current == '_') lexer_advance(lexer);
}

void unlike_count(struct lexer *lexer, int count) {
    while (count--) lexer_advance(lexer);
}
