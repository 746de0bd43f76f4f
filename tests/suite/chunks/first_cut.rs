//! Primes, folding, inputs and outputs.

use plansight_model::chunk::Cut;

use super::{Chunked, SPREAD};

#[track_caller]
fn check(code: &str, rows: &[&str]) {
    assert_eq!(Chunked::new(code).top(), rows);
}

#[test]
fn spread_gives_the_worked_table() {
    check(
        SPREAD,
        &[
            "A B C: a, n -> sum",
            "D: sum, n -> average",
            "E F G: a, n, average -> sum'",
            "H: sum', n -> average'",
            "I: average' -> deviation'",
            "J: deviation' -> the result",
        ],
    );
}

#[test]
fn chunks_nest_and_carry_values_round_the_loop() {
    let chunked = Chunked::new(SPREAD);
    let nested = chunked.chunks().filter_map(|it| Some((chunked.lines(&chunked.0[it.parent?])[0], chunked.row(it))));
    let expected = [
        (3, "C1: a, sum, i -> sum"),
        (3, "C2: i -> i"),
        (7, "G1: a, i', average -> deviation"),
        (7, "G2: deviation -> square"),
        (7, "G3: sum', square -> sum'"),
        (7, "G4: i' -> i'"),
    ];
    assert_eq!(nested.collect::<Vec<_>>(), expected.map(|(line, row)| (line, row.to_owned())));
}

#[test]
fn initialisers_fold_into_their_loop_across_other_primes() {
    check(
        "int f(int *a, int n, int k) {
            int best = a[0]; k = k * 2; int least = best;
            for (int i = 1; i < n; i++) { if (a[i] > best) best = a[i]; if (a[i] < least) least = a[i]; }
            return best - least + k; }",
        &["B: k -> k'", "A C D E: a, n -> best, least", "F: best, least, k' -> the result"],
    );
}

#[test]
fn a_value_with_another_user_does_not_fold() {
    check(
        "int f(int a) { int k = 3; int x = a * k; return x + k; }",
        &["A: -> k", "B: a, k -> x", "C: x, k -> the result"],
    );
    check(
        "int f(int *a) { int n = a[0]; int twice = 2 * n; while (n > 9) n /= 2; return n + twice; }",
        &["A: a -> n", "B: n -> twice", "C: n -> n", "D: n, twice -> the result"],
    );
}

#[test]
fn an_initialiser_whose_input_changes_before_the_loop_does_not_fold() {
    check(
        "int f(int *a) { int x = a[0]; a[0] = 7; while (x < a[0]) x += 2; return x; }",
        &["A: a -> x", "B: a -> *a", "C: a, x -> x", "D: x -> the result"],
    );
}

#[test]
fn a_hoisted_call_belongs_to_its_conditional_and_a_header_to_its_loop() {
    let chunked = Chunked::new(
        "int f(char *s) { int n = 0, c;
            if (strlen(s) > 2 && atoi(s)) return 0;
            while ((c = getchar()) != -1) n += c;
            return n; }",
    );
    assert_eq!(chunked.primes().tags().raw, ["A", "B", "C", "D", "B1", "C1"]);
}

#[test]
fn a_helper_or_macro_is_not_cut() {
    let chunked = Chunked::new(
        "#define SWAP(a, b) do { int t = a; a = b; b = t; } while (0)
        static int total(int *a, int n) { int s = 0; for (int i = 0; i < n; i++) s += a[i]; return s; }
        int f(int *v, int n) { SWAP(v[0], v[1]); int t = total(v, n); return t; }",
    );
    assert_eq!(chunked.rows(Cut::Smallest), ["A: v -> *v", "B: v, n -> t", "C: t -> the result"]);
}

#[test]
fn a_value_that_leaves_by_break_or_goto_is_an_output() {
    check(
        "int f(int *a, int n) { int at = n;
            for (int i = 0; i < n; i++) { at = i; if (a[i]) goto found; }
            at = -1;
            found: return at; }",
        &["A: n ->", "B C: a, n -> at'", "D: -> at'", "E: at' -> the result"],
    );
    check(
        "int f(int *a) { int x; for (;;) { x = *a++; if (x) break; x = 0; } return x; }",
        &["A: a -> x", "B: x -> the result"],
    );
}

#[test]
fn continue_carries_a_value_past_the_write_that_would_kill_it() {
    let chunked = Chunked::new(
        "int f(int *a, int n) { int last = 0, s = 0;
            for (int i = 0; i < n; i++) { s += last; last = a[i]; if (a[i] > 9) continue; last = 1; }
            return s; }",
    );
    assert!(chunked.rows(Cut::Smallest).contains(&"D2: a, i -> last".into()));
}

#[test]
fn a_case_feeds_the_one_that_it_falls_into() {
    let chunked = Chunked::new(
        "int f(int k) { int x = 0, y = 0; switch (k) { case 1: x = 5; case 2: y = x; break; case 3: y = 1; } return y; }",
    );
    assert!(chunked.rows(Cut::Smallest).contains(&"D1: -> x".into()));
}

#[test]
fn a_write_through_a_pointer_reaches_what_it_points_to() {
    check(
        "int f(int k) { int x = k; int *p = &x; *p += 1; return x; }",
        &["A: k -> x", "B C: x -> x", "D: x -> the result"],
    );
    check(
        "int f(int k) { int a[4]; int *p = a + k; *p = k; return a[1]; }",
        &["A: k -> p", "B: k, p -> a", "C: a -> the result"],
    );
}

#[test]
fn a_field_leaves_the_rest_of_its_record_alive() {
    check(
        "struct point { int x, y; };
        int f(int k) { struct point p; p.x = k; p.y = k; return p.x; }",
        &["A: k -> p", "B: k -> p", "C: p -> the result"],
    );
}

#[test]
fn local_memory_that_is_never_read_is_no_output() {
    check("void f(int *out, int k) { int a[2]; a[0] = k; out[0] = k; }", &["A: k ->", "B: k, out -> *out"]);
}

#[test]
fn memory_that_a_chunk_allocates_is_no_input() {
    let chunked = Chunked::refused("int *f(int k) { int *p = malloc(8); p[0] = k; p[1] = p[0]; return p; }");
    assert_eq!(chunked.rows(Cut::Whole), ["A B C D: k -> *p, the result"]);
}

#[test]
fn unknown_functions_may_read_globals_and_escaped_variables_but_pure_ones_do_not() {
    check("int g; void f(int k) { g = k; work(); g = 2; }", &["A: k -> g", "B: the world -> the world", "C: -> g"]);
    check("int g; void f(int k) { g = k; abs(k); g = 2; }", &["A: k ->", "B: k ->", "C: -> g"]);
    let chunked = Chunked::new("void f(int k) { int x; watch(&x); x = k; work(); }");
    assert_eq!(chunked.top()[1], "B: k -> x");
}

#[test]
fn library_calls_have_their_own_effects() {
    check(
        r#"void f(char *to, char *from) { int n; scanf("%d", &n); memcpy(to, from, n); puts(from); }"#,
        &["A: the world -> n, the world", "B: to, from, n -> *to", "C: from -> the world"],
    );
}

#[test]
fn an_else_if_chain_is_one_prime() {
    let arms: String = (0..3000).map(|n| format!("if (x == {n}) y = {n}; else ")).collect();
    let chunked = Chunked::refused(&format!("int f(int x) {{ int y; {arms} y = -1; return y; }}"));
    assert_eq!(chunked.top(), ["A: x -> y", "B: y -> the result"]);
    let listed: usize = chunked.chunks().map(|it| it.members.len()).sum();
    assert!(listed < 2 * chunked.function().statements.len());
}

#[test]
fn a_function_with_thousands_of_variables_is_cut_like_a_small_one() {
    let loops = (0..1500).map(|n| format!("int s{n} = 0; for (int i = 0; i < n; i++) s{n} += a[i]; *a = s{n};\n"));
    let chunked = Chunked::refused(&format!("void f(int *a, int n) {{ {} }}", loops.collect::<String>()));
    let sums = chunked.chunks().filter(|it| it.cut == Cut::Smallest && it.roots.len() == 3);
    let outputs: Vec<_> = sums.map(|it| it.output_names(chunked.function()).join(", ")).collect();
    assert_eq!(outputs, (0..1500).map(|n| format!("s{n}")).collect::<Vec<_>>());
    assert!(chunked.chunks().map(|it| it.members.len()).sum::<usize>() < 4 * chunked.function().statements.len());
}
