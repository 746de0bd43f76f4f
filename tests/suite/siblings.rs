//! `plansight siblings`.

use serde_json::Value;

use crate::support::Sandbox;

/// Line 5 reads one item too many, and so does line 14. Line 23 is the same loop in other surroundings.
const LIST: &str = "\
struct list { int count; int *items; };
/* Größte */
int list_max(struct list *list) {
    int best = list->items[0];
    for (int i = 1; i <= list->count; i++)
        if (list->items[i] > best)
            best = list->items[i];
    return best;
}

/* Kleinste */
int list_min(struct list *list) {
    int best = list->items[0];
    for (int i = 1; i <= list->count; i++)
        if (list->items[i] < best)
            best = list->items[i];
    return best;
}

void print_numbers(const char *path) {
    struct list *list = load(path);
    puts(\"Größe\");
    for (int i = 1; i <= list->count; i++)
        printf(\"%d\\n\", i);
    fflush(stdout);
}
";

fn asked(sandbox: &Sandbox, arguments: &[&str]) -> Value {
    sandbox.run(&[&["siblings", "--format", "json"], arguments].concat()).json()
}

fn lines(siblings: &Value) -> Vec<u64> {
    let mut lines: Vec<_> = siblings.as_array().unwrap().iter().map(|it| it["line"].as_u64().unwrap()).collect();
    lines.sort_unstable();
    lines
}

/// With the first loop fixed, and all of it a line further down.
fn fixed() -> String {
    format!("\n{}", LIST.replacen("i <= list", "i < list", 1))
}

#[test]
fn trees_find_look_alikes_and_contexts_choose_among_them() {
    let sandbox = Sandbox::with("list.c", LIST);
    assert_eq!(lines(&asked(&sandbox, &["list.c:5", "--steps", "1"])["siblings"]), [14, 23]);

    let answer = asked(&sandbox, &["list.c:5"]);
    assert_eq!((lines(&answer["siblings"]), lines(&answer["doubtful"])), (vec![14], vec![23]));
    let sibling = &answer["siblings"][0];
    assert_eq!((&sibling["file"], &sibling["end_line"]), (&"list.c".into(), &14.into()));
    assert_eq!(sibling["similarity"], 1.0);
    assert!(sibling["reasons"].to_string().contains("around it are alike"), "{sibling}");
}

#[test]
fn a_statement_with_no_like_has_no_siblings() {
    let text = Sandbox::with("list.c", LIST).run(&["siblings", "list.c:25"]).text();
    assert_eq!(text, "list.c:25 in print_numbers\n    fflush(stdout);\n\nNo siblings.\n");
}

#[test]
fn definitions_reach_through_branches_and_jumps_but_not_past_a_return() {
    let function = |name: &str, between: &str| {
        format!("int {name}(int n) {{ int size = n * 2 + 1; {between}\n return reserve(size, 8); }}\n")
    };
    let reasons = |between: &str| {
        let sandbox = Sandbox::with("a.c", function("one", "") + &function("two", between));
        let answer = asked(&sandbox, &["a.c:2"]);
        format!("{}{}", answer["siblings"], answer["doubtful"])
    };
    for between in [
        "if (n) { size = ask(); return 0; }",
        "if (n) goto out; size = ask(); out:",
        "while (n--) size = ask();",
        "switch (n) { case 1: size = ask(); break; }",
    ] {
        assert!(reasons(between).contains("values in the same way"), "{between}");
    }
    for between in ["size = ask();", "if (n) size = ask(); else ask(&size);", "do size = ask(); while (n--);"] {
        assert!(reasons(between).contains("values in another way"), "{between}");
    }
}

#[test]
fn a_context_must_pair_the_variables_as_the_statement_does() {
    let text = "int f(int a, int b) { int d = a - b;\n return d * 2 + a; }\n\
                int g(int a, int b) { int d = b - a;\n return d * 2 + a; }\n";
    let answer = asked(&Sandbox::with("a.c", text), &["a.c:2"]).to_string();
    assert!(answer.contains("pairs the variables in another way"), "{answer}");
}

#[test]
fn history_speaks_for_places_that_change_together_and_against_those_that_do_not() {
    let confidence = |versions: &[String], reason: &str| {
        let sandbox = Sandbox::with("src/list.c", LIST);
        versions.iter().for_each(|version| sandbox.commit("src/list.c", version));
        let answer = asked(&sandbox, &["src/list.c:5"]);
        let mut all = ["siblings", "doubtful"].into_iter().flat_map(|list| answer[list].as_array().unwrap());
        let sibling = all.find(|it| it["line"] == 14).unwrap();
        assert!(sibling["reasons"].to_string().contains(reason), "{sibling}");
        sibling["confidence"].as_f64().unwrap()
    };
    let together = confidence(&[LIST.replace("= 1;", "= 0;"), LIST.into()], "Both were changed in commit");
    let first_only: String = LIST.split_inclusive('\n').take(10).collect();
    let second_from = |start| first_only.clone() + &LIST[first_only.len()..].replacen('1', start, 1);
    let versions = [first_only.clone(), second_from("2"), second_from("0"), LIST.into()];
    let apart = confidence(&versions, "without the other");
    let unknown = confidence(&[], "same statement");
    assert!(apart < unknown && unknown < together, "{apart} {unknown} {together}");
}

#[test]
fn a_fix_in_git_is_carried_to_the_places_that_lack_it() {
    let sandbox = Sandbox::new();
    sandbox.commit("list.c", LIST);
    sandbox.write("list.c", fixed());
    let uncommitted = asked(&sandbox, &["--diff", "HEAD"]);
    assert_eq!((lines(&uncommitted["origins"]), lines(&uncommitted["siblings"])), (vec![6], vec![15]));
    assert_eq!(uncommitted["siblings"][0]["fixed"], "for (int i = 1; i < list->count; i++)");

    sandbox.commit("list.c", fixed());
    for revision in ["HEAD", "HEAD~1", "HEAD~1..HEAD"] {
        assert_eq!(asked(&sandbox, &["--diff", revision]), uncommitted, "{revision}");
    }
    let text = sandbox.run(&["siblings", "--diff", "HEAD"]).text();
    assert!(text.contains("  list.c:15 in list_min") && text.contains("1 sibling; 1 doubtful look-alike"), "{text}");

    sandbox.write("list.c", fixed().replacen("i <= list", "i < list", 1));
    for revision in ["HEAD~1", "HEAD~1..HEAD"] {
        assert_eq!(lines(&asked(&sandbox, &["--diff", revision])["siblings"]), [0; 0], "{revision}");
    }
}

#[test]
fn a_new_check_is_wanted_only_where_there_is_none() {
    let function = |name: &str, check: &str| {
        format!(
            "char *copy_{name}(char *s) {{\n  char *{name} = malloc(strlen(s) + 1);\n{check}  return strcpy({name}, s);\n}}\n"
        )
    };
    let rest = function("b", "") + &function("c", "  if (!c) return 0;\n");
    let sandbox = Sandbox::new();
    sandbox.commit("copy.c", function("a", "") + &rest);
    sandbox.write("copy.c", function("a", "  if (!a) return 0;\n") + &rest);
    let answer = asked(&sandbox, &["--diff", "HEAD"]);
    assert_eq!((lines(&answer["siblings"]), lines(&answer["doubtful"])), (vec![8], vec![]));
    assert_eq!(answer["siblings"][0]["fixed"], "if (!b) return 0; return strcpy(b, s);");
}

#[test]
fn encodings_and_line_breaks_change_nothing() {
    let saved: [fn(&str) -> Vec<u8>; 3] = [
        |text| text.into(),
        |text| format!("\u{feff}{}", text.replace('\n', "\r\n")).into(),
        |text| text.chars().map(|it| it as u8).collect(),
    ];
    let answers = saved.map(|saved| {
        let sandbox = Sandbox::new();
        sandbox.commit("list.c", saved(LIST));
        let of_line = asked(&sandbox, &["list.c:5"]);
        sandbox.write("list.c", saved(&fixed()));
        let mut answers = [of_line, asked(&sandbox, &["--diff", "HEAD"])];
        // These name commits.
        for answer in &mut answers {
            answer["doubtful"].take();
            answer["siblings"][0]["reasons"].take();
        }
        answers
    });
    assert!(answers.iter().all(|it| *it == answers[0]), "{answers:#?}");
}

#[test]
fn bad_input_is_named() {
    let sandbox = Sandbox::with("list.c", LIST);
    let fails = |arguments: &[&str], message| sandbox.run(&[&["siblings"], arguments].concat()).fails_with(message);
    fails(&[], "FILE:LINE");
    fails(&["list.c"], "name a line too");
    fails(&["lost.c:3"], "lost.c: no such file");
    fails(&["list.c:0"], "has no line 0");
    fails(&["list.c:99"], "has no line 99");
    fails(&["list.c:2"], "no statement here");
    fails(&["list.c:5", "--diff", "HEAD"], "cannot be used with");
    fails(&["list.c:5", "--in", "lost"], "lost: no such file");
    fails(&["--diff", "HEAD"], "names no commit");
    sandbox.commit("list.c", LIST);
    fails(&["--diff=--output=x"], "names no commit");
    fails(&["--diff", "HEAD"], "no C file under the working folder has changed");
    sandbox.write("list.c", LIST.replace("Kleinste", "Least"));
    fails(&["--diff", "HEAD"], "no statement of a function has changed");
}
