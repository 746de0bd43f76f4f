//! The scope of a variable that is declared in a branch of an `#if`.

use std::borrow::Cow;

use plansight_model::source::{SourceFile, Span};
use plansight_model::syntax::Function;

/// The function with each such scope ending where its branch does, as the variable may not exist after that.
pub fn narrowed<'a>(file: &SourceFile, function: &'a Function) -> Cow<'a, Function> {
    let (mut narrowed, mut open) = (Cow::Borrowed(function), Vec::new());
    for line in file.lines(function.span).map(|line| file.line_span(line)) {
        let Some(word) = file.bytes[line.range()].trim_ascii_start().strip_prefix(b"#").map(<[u8]>::trim_ascii_start)
        else {
            continue;
        };
        if let Some(start) = open.pop_if(|_| word.starts_with(b"el") || word.starts_with(b"endif")) {
            let branch = Span { start, end: line.start };
            for variable in &mut narrowed.to_mut().variables {
                if branch.range().contains(&(variable.scope.start as usize)) {
                    variable.scope.end = variable.scope.end.min(branch.end);
                }
            }
        }
        open.extend((word.starts_with(b"if") || word.starts_with(b"el")).then_some(line.end));
    }
    narrowed
}
