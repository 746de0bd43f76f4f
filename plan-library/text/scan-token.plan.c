/*---
summary = "Consumes input with {any_call_next_only}, for as long as its next character passes a test."
family = "text"
calls = { any_call_next_only = ["next", "nextc", "advance", "consume", "getc", "getchar"], any_isdigit = ["isspace", "isblank", "isdigit", "isxdigit", "isalpha", "isalnum"] }
specialises = ["read-until-end", "linear-search"]
alone = true
---*/
int any_more(void);
int isalnum(int);
int any_isdigit(int);
int any_character(void);
void any_call_next_only(void);

void plan(void) {
    while (any_more() && any_isdigit(any_character())) any_call_next_only();
}

struct lexer { int current; };
void lexer_advance(struct lexer *);

void variant_lookahead(int current) {
    while (any_more() && any_isdigit(current)) any_call_next_only();
}

void example_name(struct lexer *lexer) {
    do lexer_advance(lexer);
    while (isalnum(lexer->current) || lexer->current == '_');
}

void unlike_count(struct lexer *lexer, int count) {
    while (count--) lexer_advance(lexer);
}
