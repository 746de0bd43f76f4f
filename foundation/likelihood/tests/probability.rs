use plansight_likelihood::{Embeddings, Extent, THRESHOLD, estimate, probability};

const PROGRAM: &str = r#"#include <stdio.h>
/* Größe */
int area(int grid[9][9], int row_count, int column_count) {
    int total = 0;
    for (int i = 0; i < row_count; i++)
        for (int j = 0; j < column_count; j++)
            total += grid[i][j];
    printf("Größe %d\n", total);
    return total;
}
"#;

fn score(old: &str, new: &str) -> f64 {
    probability(&Embeddings::of([PROGRAM]), old.as_bytes(), new.as_bytes())
}

#[test]
fn another_comparison_is_one_choice_in_five_and_high() {
    assert_eq!(score("x < y", "x > y"), 0.2);
    assert!(score("x < y", "x > y") >= THRESHOLD);
    assert_eq!(score("<", ">"), 0.2);
    assert_eq!(score("a();\nif (x < y) /* old */\n  b();\n", "a();\r\nif (x>y)\r\n  b();\r\n"), 0.2);
}

#[test]
fn a_patch_that_adds_lines_or_changes_several_is_low() {
    for (old, new, extent) in [
        ("", "break;\n", Extent::AddedLines),
        ("a = 1;\n", "a = 1;\n;\n", Extent::AddedLines),
        ("a && b;\ni++;", "a || b;\ni--;", Extent::SeveralLines),
    ] {
        let it = estimate(&Embeddings::of([PROGRAM]), old.as_bytes(), new.as_bytes());
        assert!(it.extent == extent && 0.0 < it.probability && it.probability < THRESHOLD, "{new}: {it:?}");
    }
}

#[test]
fn more_changes_score_less() {
    assert_eq!(score("a < b && c < d", "a > b && c > d"), 0.4 / 4.0);
    let scores = ["n + 1", "n + total", "n + total * 7 - i"].map(|new| score("n", new));
    assert!(scores[0] >= THRESHOLD && scores.is_sorted_by(|a, b| a > b), "{scores:?}");
    assert!(score("10", "11") > score("10", "37"));
}

#[test]
fn names_are_close_by_their_words_or_by_their_uses() {
    assert!(score("row_count", "column_count") > 0.4);
    assert!(score("row_count", "printf") < THRESHOLD);
    assert!(score("i", "j") > 2.0 * score("i", "printf").max(THRESHOLD));
    assert!(score("row_count", "rowCount") > score("row_count", "never_seen"));
}

#[test]
fn a_macro_is_read_token_by_token() {
    assert_eq!(score("\n#define LESS(a, b) (a < b)\n", "\n#define LESS(a, b) (a <= b)\n"), 0.2);
}

#[test]
fn layout_is_no_patch_and_a_huge_one_is_quick() {
    assert_eq!(score("x<y", "x < y // why"), 0.0);
    assert_eq!(score(&"a + ".repeat(100_000), &"b - ".repeat(100_000)), 0.0);
}

#[test]
fn the_encoding_of_the_project_changes_nothing() {
    let latin: Vec<u8> = PROGRAM.chars().map(|it| it as u8).collect();
    for text in [latin, format!("\u{feff}{}", PROGRAM.replace('\n', "\r\n")).into_bytes()] {
        assert_eq!(probability(&Embeddings::of([text]), b"total", b"i"), score("total", "i"));
    }
}
