//! Edits of what a program prints.

pub mod expected;
mod missing;
pub mod rewordings;
pub mod separators;

use plansight_model::libc::{Effect, effect};
use plansight_model::syntax::{ExprId, ExprKind, StmtKind};
use plansight_model::types::Type;
use plansight_rewrite::{Format, string_literal};

use crate::editing::candidate::{Schema, Splice};
use crate::schemas::{Scene, character, is_number};
use expected::Template;
use rewordings::{MENDINGS, characters, rewordings};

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
    missing::add(scene);
}

fn print(scene: &mut Scene, call: ExprId, format: &Format, arguments: &[ExprId]) {
    let expected = scene.expected;
    for (kind, other, cost) in rewordings(format, expected) {
        let splice = reprinted(scene, call, &other, arguments);
        // A line's words are those of one print, but a slip in them may have been copied to others.
        let is_a_slip =
            kind < expected.hunks.len() * MENDINGS || other.texts.iter().all(|it| it.trim_ascii().len() < 2);
        if is_a_slip { scene.add_alike(Schema::Wording, kind, splice) } else { scene.add(Schema::Wording, [splice]) }
            .cost = cost;
    }
    values(scene, call, format, arguments);
    unwanted(scene, call, format, arguments);
}

/// Its conversions may not suit its arguments.
fn values(scene: &mut Scene, call: ExprId, format: &Format, arguments: &[ExprId]) {
    let (view, expected) = (scene.view, scene.expected);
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
        let suiting = view
            .variables_at(view.expression(call).span)
            .into_iter()
            .filter(|it| is_number(&it.1.ty) && it.1.ty.is_float() == is_float);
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
}

/// It may say what no test expects.
fn unwanted(scene: &mut Scene, call: ExprId, format: &Format, arguments: &[ExprId]) {
    let (view, expected) = (scene.view, scene.expected);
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
