//! Remarks as a comment on a pull request. Nothing that came from the user's files can act as markup.

use diffy::DiffOptions;

use super::{FileEdit, Remark, Remarks};
use crate::report::printable;

/// GitHub refuses a comment of more than 65,536 characters.
const LONGEST: usize = 60_000;
const CODE_LINES: usize = 30;

pub fn comment(remarks: &Remarks) -> String {
    let mut text = format!("### plansight\n\n{}\n", sentence(&remarks.summary));
    let caveats = remarks.caveats.iter().map(|it| format!("\n> {}\n", sentence(it)));
    let mut left_out = 0;
    for part in remarks.remarks.iter().map(section).chain(caveats) {
        if left_out == 0 && text.len() + part.len() <= LONGEST {
            text += &part;
        } else {
            left_out += 1;
        }
    }
    if left_out > 0 {
        text += &format!("\nThere is no room here for {left_out} more.\n");
    }
    text
}

fn section(Remark { rule, place, function, message, details, fix, .. }: &Remark) -> String {
    let at = code(&format!("{}:{}", place.file, place.line));
    let within = if function.is_empty() { String::new() } else { format!(" in {}", code(function)) };
    let mut text = format!("\n#### {at}{within} ({})\n\n{}\n\n", prose(rule), sentence(message));
    text.extend(details.iter().map(|it| format!("- {}\n", sentence(it))));
    text += if details.is_empty() { "" } else { "\n" };
    if fix.is_empty() {
        text + &block("c", &place.code)
    } else {
        text + &block("diff", &String::from_iter(fix.iter().map(diff)))
    }
}

/// The hunks alone.
fn diff(FileEdit { source, replacements }: &FileEdit) -> String {
    let new = plansight_rewrite::apply(&source.bytes, replacements.clone());
    let diff = DiffOptions::new().set_context_len(2).create_patch_bytes(&source.bytes, &new).to_bytes();
    String::from_utf8_lossy(&diff).split_inclusive('\n').skip(2).collect()
}

fn sentence(text: &str) -> String {
    text.split('`').enumerate().map(|(n, piece)| if n % 2 == 0 { prose(piece) } else { code(piece) }).collect()
}

fn prose(text: &str) -> String {
    let escaped = |letter: char| match letter {
        // An escape does not stop a mention, a reference or a bare address from becoming a link.
        '@' | '#' | '/' => format!("\\{letter}&#8203;"),
        '\\' | '`' | '*' | '_' | '[' | ']' | '<' | '>' | '&' | '~' | '|' | '$' => format!("\\{letter}"),
        _ => letter.into(),
    };
    printable(text).chars().map(escaped).collect()
}

fn code(text: &str) -> String {
    let (fence, gap) = (fence(text, 1), if text.is_empty() || text.contains('`') { " " } else { "" });
    format!("{fence}{gap}{}{gap}{fence}", printable(text))
}

fn block(language: &str, text: &str) -> String {
    let mut lines: Vec<_> = text.lines().take(CODE_LINES + 1).map(printable).collect();
    lines.iter_mut().skip(CODE_LINES).for_each(|rest| *rest = "...".into());
    let fence = fence(text, 3);
    format!("{fence}{language}\n{}\n{fence}\n", lines.join("\n"))
}

/// More backticks than the text has in a row.
fn fence(text: &str, least: usize) -> String {
    "`".repeat(text.split(|it| it != '`').map(|run| run.len() + 1).fold(least, usize::max))
}
