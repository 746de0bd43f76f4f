//! Other texts for a string, from the difference between what is printed and what is expected.
//!
//! No number is taken from an expected output. Words that only one test expects must respell what was there.

use memchr::memmem;
use plansight_model::source::SourceFile;
use plansight_model::syntax::Constant;
use plansight_rewrite::Format;
use plansight_text::{Kind, literal};
use similar::{Algorithm, capture_diff_slices, get_diff_ratio};

use super::expected::{Expected, Hunk, Template, has_digit, letters};
use crate::editing::candidate::Splice;
use crate::editing::tokens::with_tokens;
use crate::schemas::character;

/// Texts with this share of their letters in common are two spellings of one.
const ALIKE: f32 = 0.5;
/// In how many ways a string may be the source of one difference.
pub const MENDINGS: usize = 5;

fn replaced(text: &[u8], old: &[u8], new: &[u8]) -> Vec<u8> {
    let (mut result, mut copied) = (Vec::new(), 0);
    let is_letter = |at: Option<&u8>| at.is_some_and(u8::is_ascii_alphabetic);
    for at in memmem::find_iter(text, old) {
        let is_in_a_word = is_letter(old.first()) && is_letter(text[..at].last())
            || is_letter(old.last()) && is_letter(text.get(at + old.len()));
        if !is_in_a_word {
            result.extend([&text[copied..at], new].concat());
            copied = at + old.len();
        }
    }
    [&result, &text[copied..]].concat()
}

/// The ways in which a string may be the source of a hunk. Each has its place in the list, whatever the string.
fn mended(format: &Format, Hunk { before, old, new, after }: &Hunk) -> [Format; MENDINGS] {
    let last = format.conversions.len();
    let follows_value = |index: usize| has_digit(before) && index > 0;
    let precedes_value = |index: usize| has_digit(after) && index < last;
    let at_start = |text: &[u8]| text.strip_prefix(&old[..]).map_or(text.to_vec(), |rest| [new, rest].concat());
    let at_end = |text: &[u8]| text.strip_suffix(&old[..]).map_or(text.to_vec(), |rest| [rest, new].concat());
    let with_context = |index: usize, text: &[u8]| {
        let [left, right] = [before, after].map(|it| if has_digit(it) { &[][..] } else { it });
        let [was, is] = [old, new].map(|it| [left, it, right].concat());
        match (follows_value(index), precedes_value(index)) {
            (true, _) if text.starts_with(&was) => at_start(text),
            (_, true) if text.ends_with(&was) => at_end(text),
            _ if was.is_empty() || has_digit(before) || has_digit(after) => text.to_vec(),
            _ => replaced(text, &was, &is),
        }
    };
    [
        format.with_each(with_context),
        format.with_each(|_, text| if old.is_empty() { text.to_vec() } else { replaced(text, old, new) }),
        format.with(last, at_end(&format.texts[last])),
        format.with(0, at_start(&format.texts[0])),
        format.with(
            last,
            match format.texts[last].strip_suffix(b"\n") {
                Some(line) => [at_end(line), b"\n".into()].concat(),
                None => format.texts[last].clone(),
            },
        ),
    ]
}

fn likeness(a: &[u8], b: &[u8]) -> f32 {
    let [a, b] = [a, b].map(<[u8]>::to_ascii_lowercase);
    get_diff_ratio(&capture_diff_slices(Algorithm::Myers, &a, &b), a.len(), b.len())
}

/// Whether new text is more than one test's answer.
fn is_trusted(old: &Format, new: &Format, expected: &Expected) -> bool {
    let was = old.texts.concat();
    let is_common = |text: &Vec<u8>| {
        let mut words = text.split(|it| it.is_ascii_whitespace());
        words.all(|word| word.is_empty() || memmem::find(&was, word).is_some() || expected.is_common(word))
    };
    // Small steps from one spelling to the next could lead anywhere.
    let is_respelling =
        || expected.is_original(&was) && likeness(&letters(&was), &letters(&new.texts.concat())) >= ALIKE;
    new.texts.iter().all(is_common) || is_respelling() || !old.conversions.is_empty() && expected.outputs.len() == 1
}

/// Other texts for a string, each with the number of its kind and its cost.
pub fn rewordings(format: &Format, expected: &Expected) -> Vec<(usize, Format, f32)> {
    let unlike = |other: &Format| 1.0 - likeness(&format.texts.concat(), &other.texts.concat());
    let mut all: Vec<_> =
        expected.hunks.iter().flat_map(|hunk| mended(format, hunk)).map(|it| (it.clone(), 0.4 * unlike(&it))).collect();
    let count = format.conversions.len();
    for gap in expected.separators.iter().map(Vec::as_slice).chain([&b""[..]]) {
        for end in [gap, b"", b"\n"] {
            let bare = format.with_each(|index, _| {
                if index == count {
                    end
                } else if index == 0 {
                    b""
                } else {
                    gap
                }
                .into()
            });
            all.push((bare, 0.3));
        }
        all.push((format.with(count, [format.texts[count].trim_ascii_end(), gap].concat()), 0.2));
        all.push((format.with(0, [gap, format.texts[0].trim_ascii_start()].concat()), 0.6));
    }
    for Template(texts) in &expected.lines {
        // A line may be printed by several calls, so any run of its numbers may be this one's.
        for window in [0, 1, texts.len().saturating_sub(count + 1)].map(|start| texts.get(start..=start + count)) {
            let fitted = window.map_or(format.clone(), |texts| Format { texts: texts.into(), ..format.clone() });
            let cost = 0.8 * unlike(&fitted);
            let (open, headless) =
                (fitted.with(count, fitted.texts[count].trim_ascii_end().into()), fitted.with(0, Vec::new()));
            all.extend(expected.shapes.iter().map(|shape| (fitted.reshaped(shape), cost + 0.1)));
            all.extend([(fitted, cost), (open, cost + 0.2), (headless, cost + 0.4)]);
        }
    }
    all.extend(expected.shapes.iter().map(|shape| (format.reshaped(shape), 0.0)));
    let numbered = all.into_iter().enumerate().filter(|(_, (it, _))| it != format && is_trusted(format, it, expected));
    // Words that are not wanted go with their call.
    let is_blank = |it: &Format| it.conversions.is_empty() && it.texts[0].trim_ascii().is_empty();
    let is_emptied = |it: &Format| is_blank(it) && (!is_blank(format) || it.texts[0].is_empty());
    numbered.filter(|(_, (it, _))| !is_emptied(it)).map(|(kind, (it, cost))| (kind, it, cost)).collect()
}

/// For a macro that is one string or character.
pub fn of_constant(file: &SourceFile, constant: &Constant, expected: &Expected) -> Vec<Splice> {
    let &[span] = &constant.value[..] else { return Vec::new() };
    let texts =
        with_tokens(&file.bytes[span.range()], |tokens| match (tokens.first()?.kind, literal::number(&tokens[0])) {
            (Kind::Char, Some((literal::Number::Int(value), _))) => Some(characters(value as u8, expected)),
            (Kind::Text, _) => Some(
                rewordings(&Format::of(&literal::string(tokens)?.0?), expected)
                    .into_iter()
                    .map(|it| it.1.literal())
                    .collect(),
            ),
            _ => None,
        });
    texts.into_iter().flatten().map(|text| Splice::over(span, text)).collect()
}

pub fn characters(old: u8, expected: &Expected) -> Vec<String> {
    let swapped = expected.hunks.iter().filter(|it| it.old == [old]).map(|it| &it.new);
    let others = swapped.chain(expected.separators.iter().filter(|_| !old.is_ascii_alphanumeric()));
    others.filter_map(|it| if let &[byte] = &it[..] { Some(character(byte)) } else { None }).collect()
}
