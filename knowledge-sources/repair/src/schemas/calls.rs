//! Calls that are changed or put in, above all those that read input.

use memchr::memmem;
use plansight_model::libc::{Effect, effect};
use plansight_model::syntax::{ExprId, ExprKind, Function, StmtId};
use plansight_model::types::Type;
use plansight_rewrite::{conversions, string_literal};

use super::{Scene, is_number};
use crate::editing::candidate::{Schema, Splice};

/// Standard functions that are taken for one another.
const CONFUSED: [&[&str]; 7] = [
    &["tolower", "toupper"],
    &["isalpha", "isdigit", "isalnum", "isspace", "isupper", "islower"],
    &["floor", "ceil", "round"],
    &["abs", "fabs", "labs"],
    &["strchr", "strrchr"],
    &["memcpy", "memmove"],
    &["strcpy", "strcat"],
];
/// How many of the program's own functions are tried in the place of one.
const NAMESAKES: usize = 6;

pub fn add(scene: &mut Scene) {
    let view = scene.view;
    for id in scene.expressions() {
        let (Some((name, arguments)), &ExprKind::Call { callee, .. }) = (view.call(id), &view.expression(id).kind)
        else {
            continue;
        };
        for other in others(scene, name) {
            scene.replace(Schema::Call, callee, other).cost = 0.5;
        }
        match (effect(name), arguments) {
            (Some(Effect::Scans(first)), _) if arguments.len() >= first => {
                scan(scene, id, arguments[first - 1], &arguments[first..])
            }
            (Some(Effect::Prints), &[text]) if name == "puts" => {
                let splice = scene.splice(view.expression(id).span, format!("fputs({}, stdout)", view.text(text)));
                scene.add_alike(Schema::Call, name, splice);
            }
            _ => {}
        }
    }
    for statement in scene.statements.clone() {
        view.called(statement)
            .into_iter()
            .for_each(|(name, arguments)| after_reading(scene, statement, name, arguments));
    }
}

/// Functions that could be meant by a call of one.
fn others(scene: &Scene, name: &str) -> Vec<String> {
    let (all, start) = (&scene.view.unit.functions, scene.view.function.span.start);
    let types = |it: &Function| {
        (it.returns.clone(), it.parameters.iter().map(|&var| it.variables[var].ty.clone()).collect::<Vec<_>>())
    };
    let Some(own) = all.iter().find(|it| it.name == name) else {
        return CONFUSED.iter().filter(|it| it.contains(&name)).flat_map(|it| it.iter().map(|&it| it.into())).collect();
    };
    let is_declared = |name: &str| memmem::find(&scene.view.file.bytes[..start as usize], name.as_bytes()).is_some();
    let mut alike: Vec<_> =
        all.iter().filter(|it| it.name != "main" && types(it) == types(own) && is_declared(&it.name)).collect();
    alike.sort_by_key(|it| it.span.start.abs_diff(own.span.start));
    alike.into_iter().take(NAMESAKES).map(|it| it.name.to_string()).collect()
}

/// The conversion that reads a type.
pub fn scanning(ty: &Type) -> Option<&'static str> {
    Some(match *ty {
        Type::Int { bits: 8, .. } => "%c",
        Type::Int { bits: 32, signed: true } => "%d",
        Type::Int { bits: 32, signed: false } => "%u",
        Type::Int { bits: 64, signed: true } => "%ld",
        Type::Float { bits: 32 } => "%f",
        Type::Float { bits: 64 } => "%lf",
        _ => return None,
    })
}

fn scan(scene: &mut Scene, call: ExprId, format: ExprId, targets: &[ExprId]) {
    let view = scene.view;
    let ExprKind::Text(text) = &view.expression(format).kind else { return };
    let (mut suited, found) = (text.to_vec(), conversions(text));
    for (at, &target) in found.iter().zip(targets).rev() {
        let with = |conversion: &[u8]| string_literal(&[&text[..at.start], conversion, &text[at.end..]].concat());
        let ty = &view.expression(target).ty;
        if is_number(ty) {
            let splice = Splice::over(view.expression(target).span, format!("&{}", view.text(target)));
            scene.add_alike(Schema::Call, "address", splice);
        }
        if let Some(conversion) = ty.element().and_then(scanning).filter(|_| !matches!(ty, Type::Array(..))) {
            suited.splice(at.clone(), conversion.bytes());
        }
        match text[at.end - 1] {
            b'c' => _ = scene.replace(Schema::Call, format, with(b" %c")),
            // A word is read where a line is meant.
            b's' => {
                let room = if let Type::Array(_, Some(length)) = ty {
                    length.saturating_sub(1).to_string()
                } else {
                    String::new()
                };
                scene.replace(Schema::Call, format, with(format!("%{room}[^\n]").as_bytes()));
                scene.replace(Schema::Call, format, with(format!(" %{room}[^\n]").as_bytes())).cost = 0.3;
                if targets.len() == 1 && !room.is_empty() {
                    let line = format!("fgets({0}, sizeof {0}, stdin)", view.text(target));
                    scene.replace(Schema::Call, call, line).cost = 0.3;
                }
            }
            _ => {}
        }
    }
    scene.replace(Schema::Type, format, string_literal(&suited));
}

/// What a read leaves behind, in the buffer or in the input.
fn after_reading(scene: &mut Scene, statement: StmtId, name: &str, arguments: &[ExprId]) {
    let after = Splice::after(scene.view.span(statement), "");
    match (name, arguments) {
        ("fgets", &[line, ..]) => {
            let text = format!(r#"{0}[strcspn({0}, "\n")] = '\0';"#, scene.view.text(line));
            scene.insert(Schema::Call, &after, text);
        }
        ("scanf", _) => _ = scene.insert(Schema::Insertion, &after, "getchar();"),
        _ => {}
    }
}
