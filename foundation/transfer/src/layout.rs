//! Fits carried text to the place where it goes.

use plansight_model::siblings::{Place, Replacement};

/// With the indentation and the line breaks of the new place.
pub fn moved(text: &[u8], from: &Place, to: &Place) -> Vec<u8> {
    let line_break: &[u8] = if line(to).ends_with(b"\r\n") { b"\r\n" } else { b"\n" };
    let mut moved = Vec::new();
    for (number, text) in text.split(|&byte| byte == b'\n').enumerate() {
        let mut text = text.strip_suffix(b"\r").unwrap_or(text);
        if number > 0 {
            moved.extend(line_break);
            if let Some(rest) = text.strip_prefix(indentation(from)) {
                moved.extend(indentation(to));
                text = rest;
            }
        }
        moved.extend(text);
    }
    moved
}

/// The same edit of a body that has no braces, which gives it some.
pub fn in_braces(edit: Replacement, Place { file, whole, .. }: &Place) -> Option<Replacement> {
    let braced = || [b"{ ", &edit.within(&file.bytes, *whole)[..], b" }"].concat();
    whole.contains(edit.span).then(|| Replacement { span: *whole, text: braced() })
}

fn line(Place { file, span, .. }: &Place) -> &[u8] {
    &file.bytes[file.line_span(file.line(span.start)).range()]
}

fn indentation(place: &Place) -> &[u8] {
    let line = line(place);
    &line[..line.len() - line.trim_ascii_start().len()]
}
