//! Strings and formats, derived from the difference between what is printed and what is expected.
//!
//! No number is taken from an expected output. Words that only one test expects must be a respelling
//! of what was there.

use memchr::memmem;
use plansight_model::libc::{Effect, effect};
use plansight_model::source::SourceFile;
use plansight_model::syntax::{Constant, ExprId, ExprKind, StmtKind};
use plansight_model::types::Type;
use plansight_rewrite::{conversions, string_literal};
use plansight_text::{Kind, literal};

use super::expected::{Expected, Hunk, Template, has_digit, letters};
use super::{Scene, character, is_number};
use crate::editing::candidate::{Schema, Splice};
use crate::editing::layout::lifted;
use crate::editing::tokens::with_tokens;

/// Texts with this share of their letters in common are two spellings of one.
const ALIKE: f32 = 0.5;
/// In how many ways a string may be the source of one difference.
const MENDINGS: usize = 5;

/// A string, cut at its conversions.
#[derive(Clone, PartialEq)]
pub struct Format {
    /// One more than there are conversions.
    pub texts: Vec<Vec<u8>>,
    pub conversions: Vec<Vec<u8>>,
}

impl Format {
    pub fn of(value: &[u8]) -> Self {
        let found = conversions(value);
        let starts = [0].into_iter().chain(found.iter().map(|it| it.end));
        let ends = found.iter().map(|it| it.start).chain([value.len()]);
        let plain = |text: &[u8]| {
            let mut text = text.to_vec();
            text.dedup_by(|a, b| *a == b'%' && *b == b'%');
            text
        };
        Self {
            texts: starts.zip(ends).map(|(start, end)| plain(&value[start..end])).collect(),
            conversions: found.into_iter().map(|it| value[it].into()).collect(),
        }
    }

    pub fn literal(&self) -> String {
        let escaped = |text: &Vec<u8>| text.split(|&it| it == b'%').collect::<Vec<_>>().join(&b"%%"[..]);
        let conversions = self.conversions.iter().cloned().chain([Vec::new()]);
        string_literal(
            &self.texts.iter().map(escaped).zip(conversions).flat_map(<[_; 2]>::from).flatten().collect::<Vec<_>>(),
        )
    }

    fn with(&self, index: usize, text: Vec<u8>) -> Self {
        let mut changed = self.clone();
        changed.texts[index] = text;
        changed
    }

    fn with_each(&self, change: impl Fn(usize, &[u8]) -> Vec<u8>) -> Self {
        Self { texts: self.texts.iter().enumerate().map(|(index, text)| change(index, text)).collect(), ..self.clone() }
    }

    /// With each conversion of a number written in a shape.
    fn reshaped(&self, shape: &str) -> Self {
        let reshape = |old: &Vec<u8>| {
            let letters = &old[old.iter().position(u8::is_ascii_alphabetic).unwrap_or_default()..];
            let shape = match (letters.last(), shape.starts_with('.')) {
                (Some(b'd' | b'i' | b'u'), false) | (Some(b'f' | b'g' | b'e'), true) => shape.to_owned(),
                (Some(b'f' | b'g' | b'e'), false) => format!("{shape}.0"),
                _ => return old.clone(),
            };
            [b"%", shape.as_bytes(), letters]
                .concat()
                .into_iter()
                .map(|it| if it == b'g' || it == b'e' { b'f' } else { it })
                .collect()
        };
        Self { conversions: self.conversions.iter().map(reshape).collect(), ..self.clone() }
    }
}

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
    similar::get_diff_ratio(&similar::capture_diff_slices(similar::Algorithm::Myers, &a, &b), a.len(), b.len())
}

/// Whether new text could be no more than one test's answer.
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
fn rewordings(format: &Format, expected: &Expected) -> Vec<(usize, Format, f32)> {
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

fn characters(old: u8, expected: &Expected) -> Vec<String> {
    let swapped = expected.hunks.iter().filter(|it| it.old == [old]).map(|it| &it.new);
    let others = swapped.chain(expected.separators.iter().filter(|_| !old.is_ascii_alphanumeric()));
    others.filter_map(|it| if let &[byte] = &it[..] { Some(character(byte)) } else { None }).collect()
}

/// A call that prints, as the format and the arguments that `printf` would take.
pub fn as_printf(scene: &Scene, call: ExprId) -> Option<(Format, Vec<ExprId>)> {
    let view = scene.view;
    let (name, arguments) = view.call(call)?;
    let (&first, rest) = arguments.split_first()?;
    let plain = |text: Vec<u8>| Format { texts: vec![text], conversions: Vec::new() };
    Some(match (name, &view.expression(first).kind) {
        ("printf", ExprKind::Text(format)) => (Format::of(format), rest.into()),
        ("puts", ExprKind::Text(text)) => (plain([text, &b"\n"[..]].concat()), Vec::new()),
        ("puts", _) => (Format::of(b"%s\n"), vec![first]),
        ("putchar", &ExprKind::Int(value)) if view.text(first).starts_with('\'') => {
            (plain(vec![value as u8]), Vec::new())
        }
        ("putchar", _) => (Format::of(b"%c"), vec![first]),
        _ => return None,
    })
}

/// The edit that makes a call print with another format, and stays with its function where it can.
pub fn reprinted(scene: &Scene, call: ExprId, format: &Format, arguments: &[ExprId]) -> Splice {
    let view = scene.view;
    let first = view.call(call).and_then(|(name, all)| Some((name, view.expression(*all.first()?).span)));
    match (first, &format.texts[..]) {
        (Some(("printf", span)), _) => Splice::over(span, format.literal()),
        (Some(("putchar", span)), [text]) if text.len() == 1 => Splice::over(span, character(text[0])),
        (Some(("puts", span)), [text]) if text.ends_with(b"\n") => {
            Splice::over(span, string_literal(&text[..text.len() - 1]))
        }
        _ => {
            let arguments: String = arguments.iter().map(|&it| format!(", {}", view.text(it))).collect();
            Splice::over(view.expression(call).span, format!("printf({}{arguments})", format.literal()))
        }
    }
}

pub fn add(scene: &mut Scene) {
    let (view, expected) = (scene.view, scene.expected);
    if expected.outputs.is_empty() {
        return;
    }
    let mut taken = Vec::new();
    for id in scene.expressions() {
        let expression = view.expression(id);
        if let Some((format, arguments)) = as_printf(scene, id) {
            taken.extend(view.call(id).map(|(_, all)| all[0]));
            print(scene, id, &format, &arguments);
        } else if let Some((_, arguments)) =
            view.call(id).filter(|(name, _)| matches!(effect(name), Some(Effect::Scans(_))))
        {
            taken.extend(arguments);
        } else if let (ExprKind::Text(value), false) = (&expression.kind, taken.contains(&id)) {
            for (kind, other, cost) in rewordings(&Format::of(value), expected) {
                scene.add_alike(Schema::Wording, kind, Splice::over(expression.span, other.literal())).cost =
                    cost + 0.2;
            }
        } else if let (&ExprKind::Int(value), true) = (&expression.kind, view.text(id).starts_with('\'')) {
            characters(value as u8, expected)
                .into_iter()
                .for_each(|text| scene.replace(Schema::Wording, id, text).cost = 1.0);
        }
    }
    missing(scene);
}

fn print(scene: &mut Scene, call: ExprId, format: &Format, arguments: &[ExprId]) {
    let (view, expected) = (scene.view, scene.expected);
    for (kind, other, cost) in rewordings(format, expected) {
        let splice = reprinted(scene, call, &other, arguments);
        // A line's words are those of one print, but a slip in them may have been copied to others.
        let is_a_slip =
            kind < expected.hunks.len() * MENDINGS || other.texts.iter().all(|it| it.trim_ascii().len() < 2);
        if is_a_slip { scene.add_alike(Schema::Wording, kind, splice) } else { scene.add(Schema::Wording, [splice]) }
            .cost = cost;
    }
    let suiting = |(old, &argument): (&Vec<u8>, &ExprId)| match (&view.expression(argument).ty, old.last()) {
        (ty, Some(b'd' | b'i')) if ty.is_float() => b"%f".to_vec(),
        (&Type::LONG, Some(b'd' | b'f')) => b"%ld".to_vec(),
        (ty, Some(b'f' | b'c')) if ty.is_integer() && *ty != Type::CHAR => b"%d".to_vec(),
        (&Type::CHAR, Some(b'd' | b's')) | (&Type::INT, Some(b's')) => b"%c".to_vec(),
        _ => old.clone(),
    };
    if arguments.len() == format.conversions.len() {
        let suited =
            Format { conversions: format.conversions.iter().zip(arguments).map(suiting).collect(), ..format.clone() };
        for other in
            expected.shapes.iter().map(|shape| suited.reshaped(shape)).chain([suited.clone()]).filter(|it| it != format)
        {
            let splice = reprinted(scene, call, &other, arguments);
            scene.add_alike(Schema::Type, "conversion", splice);
        }
        // It may print more values than are asked for.
        for (conversion, &argument) in format.conversions.iter().zip(arguments).filter(|_| arguments.len() > 1) {
            let text =
                format!("printf({}, {})", string_literal(&[conversion, &b"\n"[..]].concat()), view.text(argument));
            scene.add(Schema::Wording, [Splice::over(view.expression(call).span, text)]).cost = 1.0;
        }
    }
    // A conversion may lack its argument, or be one too many.
    if let Some(extra) = format.conversions.get(arguments.len()) {
        let end = arguments.last().or(view.call(call).and_then(|it| it.1.first())).map(|&it| view.expression(it).span);
        let is_float = b"feg".contains(&extra[extra.len() - 1]);
        let suiting = view.variables_at(view.expression(call).span).into_iter().filter(|it| is_number(&it.1.ty) && it.1.ty.is_float() == is_float);
        for (span, (_, variable)) in end.into_iter().cycle().zip(suiting) {
            let splice = Splice::verbatim(span, [view.bytes(span), b", ", variable.name.as_bytes()].concat());
            scene.add_alike(Schema::Call, &variable.name, splice);
        }
        let mut fewer = format.clone();
        fewer.conversions.pop();
        let tail = fewer.texts.pop().unwrap_or_default();
        let last = fewer.conversions.len();
        fewer.texts[last] = [fewer.texts[last].trim_ascii_end(), &tail].concat();
        let splice = reprinted(scene, call, &fewer, arguments);
        scene.add_alike(Schema::Wording, "conversion", splice).cost = 0.5;
    }
    // Where no test expects a number, a branch that describes its finding may only have to name it.
    for Template(texts) in expected.lines.iter().filter(|_| expected.shapes.is_empty() && !arguments.is_empty()) {
        if expected.is_common(&texts[0]) && expected.lines.len() > 1 {
            let text = format!("printf({})", Format { texts: texts.clone(), conversions: Vec::new() }.literal());
            scene.add(Schema::Wording, [Splice::over(view.expression(call).span, text)]).cost = 1.5;
        }
    }
    // Prompts and traces that no test expects go together.
    let statement = view.holder(view.expression(call).span);
    let words = format.texts.iter().map(|it| it.trim_ascii()).max_by_key(|it| it.len()).unwrap_or_default();
    if matches!(view.kind(statement), &StmtKind::Expr(it) if it == call)
        && words.len() > 3
        && expected.support(words) == 0
    {
        scene.add_alike(Schema::Wording, arguments.is_empty(), Splice::over(view.span(statement), "")).cost = 0.2;
    }
}

/// Prints that are not there at all.
fn missing(scene: &mut Scene) {
    let (view, expected) = (scene.view, scene.expected);
    let plain = |text: &Vec<u8>| Format { texts: vec![text.clone()], conversions: Vec::new() };
    let lacking = expected.hunks.iter().map(|it| &it.new).filter(|it| it.len() > 1 && expected.is_common(it)).take(3);
    let lines = expected.lines.iter().filter_map(|it| if let [line] = &it.0[..] { Some(line) } else { None });
    let lines = lines.filter(|it| expected.is_common(it) && !it.trim_ascii().is_empty()).take(3);
    let separators =
        expected.separators.iter().filter(|it| expected.hunks.iter().any(|hunk| memmem::find(&hunk.new, it).is_some()));
    let mut prints: Vec<_> = separators
        .map(|it| (it, -1.5))
        .chain(lacking.chain(lines).map(|it| (it, 0.0)))
        .map(|(it, cost)| (format!("printf({});", plain(it).literal()), cost))
        .collect();
    prints.dedup_by(|a, b| a.0 == b.0);
    for gap in scene.gaps() {
        prints.iter().for_each(|(text, cost)| scene.insert(Schema::Insertion, &gap, text.as_str()).cost = *cost);
    }
    // A case that is left over may print as its neighbour does, or a line that nothing prints.
    for id in scene.statements.clone() {
        let &StmtKind::If { then, otherwise: None, .. } = view.kind(id) else { continue };
        let own = view.items(then).first().filter(|&&it| view.is_simple(it)).map(|&it| view.line(view.span(it)));
        let is_closed = view.is_simple(then) || matches!(view.kind(then), StmtKind::Block(_));
        for text in prints.iter().map(|it| &it.0).chain(&own).filter(|_| is_closed) {
            let text = [&lifted(view, view.span(id), 0)[..], b"\nelse\n\t", text.as_bytes()].concat();
            scene.add(Schema::Insertion, [Splice::over(view.span(id), text)]);
        }
    }
    let Some(Template(texts)) = expected.lines.iter().find(|it| it.0.len() == 2) else { return };
    let body = view.items(view.function.body);
    let Some(&last) = body.last().filter(|&&it| view.is_action(it)) else { return };
    let gap = if matches!(view.kind(last), StmtKind::Return(_)) {
        Splice::before(view.span(last), "")
    } else {
        Splice::after(view.span(last), "")
    };
    for (_, variable) in view.variables_at(gap.span).into_iter().filter(|it| is_number(&it.1.ty)).take(8) {
        let conversion = if variable.ty.is_float() { "%f" } else { "%d" };
        let format = Format { texts: texts.clone(), conversions: vec![conversion.into()] };
        let format = expected.shapes.first().map_or(format.clone(), |shape| format.reshaped(shape));
        scene.insert(Schema::Insertion, &gap, format!("printf({}, {});", format.literal(), variable.name));
    }
}
