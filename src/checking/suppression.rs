//! The comment that silences a finding: `plansight: ignore`, and perhaps the names of plans.

use plansight_library::Library;
use plansight_model::near_miss::NearMiss;
use plansight_model::source::SourceFile;

pub const MARK: &str = "plansight: ignore";

pub fn is_suppressed(file: &SourceFile, miss: &NearMiss, library: &Library) -> bool {
    let line = file.line(miss.at.start);
    [line - 1, line].into_iter().any(|number| {
        let text = file.text(file.line_span(number));
        let Some((before, after)) = text.split_once(MARK) else { return false };
        let code = ["//", "/*"].iter().filter_map(|opening| before.find(opening)).min().map(|end| &before[..end]);
        // A comment after code is about that code, and not about the next line.
        let is_about_it = code
            .map_or(before.trim_matches([' ', '\t', '*']).is_empty(), |code| number == line || code.trim().is_empty());
        let words =
            after.split(|c: char| !c.is_ascii_alphanumeric() && !"-_".contains(c)).filter(|word| !word.is_empty());
        let mut plans = words.take_while(|word| library.find(word).is_some()).peekable();
        is_about_it && (plans.peek().is_none() || plans.any(|plan| plan == miss.name))
    })
}
