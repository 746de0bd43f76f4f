//! First values, types and the sizes of arrays.

use plansight_model::libc::{Effect, effect};
use plansight_model::source::Span;
use plansight_model::syntax::{Expr, ExprId, ExprKind, StmtId, StmtKind, Storage, VarId};
use plansight_model::types::Type;
use plansight_rewrite::{conversions, string_literal};
use plansight_text::{Kind, Tokens};

use super::calls::scanning;
use super::{Scene, is_number};
use crate::editing::candidate::{Schema, Splice};
use crate::editing::tokens::with_tokens;

pub fn add(scene: &mut Scene) {
    let (view, mut zeros) = (scene.view, Vec::new());
    for statement in scene.statements.clone() {
        let StmtKind::Declare(declared) = view.kind(statement) else { continue };
        for &(var, value) in declared {
            let variable = &view.function.variables[var];
            let Some((declarator, size)) = declarator(scene, statement, var) else { continue };
            if let (Some(size), Type::Array(_, Some(length))) = (size, &variable.ty) {
                for text in [format!("{} + 1", view.line(size)), (10_u64.pow(length.max(&1).ilog10() + 2)).to_string()]
                {
                    scene.add(Schema::Type, [Splice::over(size, text)]);
                }
            }
            let starts: &[&str] = match &variable.ty {
                _ if value.is_some() || variable.storage != Storage::Local => continue,
                Type::Array(_, Some(_)) | Type::Record(_) => &["{0}"],
                Type::Pointer(_) => &[view.null()],
                ty if is_number(ty) => &["0", "1", "-1"],
                _ => continue,
            };
            let with =
                |start: &str| Splice::over(declarator, [view.bytes(declarator), b" = ", start.as_bytes()].concat());
            zeros.push(with(starts[0]));
            for (start, place) in starts.iter().zip(0_u8..) {
                let candidate = scene.add(Schema::Initialiser, [with(start)]);
                candidate.cost = 0.7 * f32::from(place);
                if is_number(&variable.ty) {
                    candidate.stand_ins =
                        vec![Splice::after(view.span(statement), format!("{} = {start};", variable.name))];
                }
            }
        }
        retype(scene, statement, &declared.iter().map(|it| it.0).collect::<Vec<_>>());
    }
    if zeros.len() > 1 {
        scene.add(Schema::Initialiser, zeros).cost = 1.5;
    }
}

/// A variable's name with its brackets, and what is in the first of those.
fn declarator(scene: &Scene, statement: StmtId, var: VarId) -> Option<(Span, Option<Span>)> {
    let (span, start) = (scene.view.span(statement), scene.view.function.variables[var].scope.start);
    let text = scene.view.file.bytes.get(start as usize..span.end as usize).filter(|_| start > span.start)?;
    with_tokens(text, |tokens| {
        let place = |first: usize, last: usize| Span {
            start: start + tokens[first].span.start,
            end: start + tokens[last].span.end,
        };
        let end = tokens.seek(1..tokens.len(), |kind| kind != Kind::OpenBracket);
        let size =
            (end > 1).then(|| tokens.inside(1)).filter(|it| !it.is_empty()).map(|it| place(it.start, it.end - 1));
        matches!(tokens.kind(end), Kind::Comma | Kind::Semicolon | Kind::EQUALS).then(|| (place(0, end - 1), size))
    })
}

/// Another type for all that a statement declares, with the conversions that read and print them.
fn retype(scene: &mut Scene, statement: StmtId, declared: &[VarId]) {
    let (view, span) = (scene.view, scene.view.span(statement));
    let words = with_tokens(view.bytes(span), |tokens| {
        let words = tokens
            .iter()
            .take_while(|it| it.kind.is_specifier())
            .filter(|it| !it.kind.is_qualifier() && it.kind != Kind::Static);
        words.map(|it| Span { start: span.start + it.span.start, end: span.start + it.span.end }).reduce(Span::join)
    });
    let Some((words, &first)) = words.zip(declared.first()) else { return };
    let (int, long, double) = (("int", Type::INT), ("long", Type::LONG), ("double", Type::DOUBLE));
    let others = match view.function.variables[first].ty {
        Type::Int { bits: 32, signed: true } => vec![long, double],
        Type::Int { bits: ..=32, .. } | Type::Int { signed: false, .. } => vec![int],
        Type::Float { bits: 32 } => vec![double, int],
        Type::Float { .. } => vec![("float", Type::Float { bits: 32 }), int],
        _ => return,
    };
    let is_divided = |it: &Expr| {
        use plansight_model::operator::BinaryOp::Rem;
        let operands = match it.kind {
            ExprKind::Binary(Rem, a, b)
            | ExprKind::Assign { op: Some(Rem), target: a, value: b }
            | ExprKind::Index(a, b) => [a, b],
            _ => return false,
        };
        operands.iter().any(|&it| view.variable(it).is_some_and(|var| declared.contains(&var)))
    };
    for (name, ty) in
        others.into_iter().filter(|(_, ty)| !ty.is_float() || !view.function.expressions.iter().any(is_divided))
    {
        let formats = view.function.expressions.indices().filter_map(|id| reformatted(scene, id, declared, &ty));
        let splices: Vec<_> = [Splice::over(words, name)].into_iter().chain(formats).collect();
        scene.add(Schema::Type, splices).cost = 0.5;
    }
}

/// A call's format, with the conversions of some variables made to suit a type.
fn reformatted(scene: &Scene, call: ExprId, variables: &[VarId], ty: &Type) -> Option<Splice> {
    let view = scene.view;
    let (name, arguments) = view.call(call)?;
    let is_scan = matches!(effect(name)?, Effect::Scans(_));
    let at = arguments.iter().position(|&it| matches!(view.expression(it).kind, ExprKind::Text(_)))?;
    let ExprKind::Text(format) = &view.expression(arguments[at]).kind else { return None };
    let mut text = format.to_vec();
    for (range, &argument) in conversions(format).into_iter().zip(&arguments[at + 1..]).rev() {
        let (old, given) = (&format[range.clone()], view.expression(argument));
        let mut named = view.expressions_in(given.span).into_iter().filter_map(|it| view.variable(it));
        let follows = is_scan
            || !matches!(given.kind, ExprKind::Call { .. } | ExprKind::Cast(_))
                && is_number(&given.ty)
                && (ty.is_float() || !given.ty.is_float() || view.variable(argument).is_some());
        let is_changed = if let ExprKind::Index(..) | ExprKind::AddressOf(_) = given.kind {
            named.next().is_some_and(|it| variables.contains(&it))
        } else {
            named.any(|it| variables.contains(&it))
        };
        if !follows || !is_changed || !is_scan && old.ends_with(b"c") {
            continue;
        }
        let was_float = b"feg".contains(&old[old.len() - 1]);
        let flags = old[1..].iter().take_while(|it| !it.is_ascii_alphabetic() && (**it != b'.' || ty.is_float()));
        let letters = match ty {
            _ if is_scan || !ty.is_float() => &scanning(ty)?.as_bytes()[1..],
            _ if was_float => &old[old.len() - 1..],
            _ => b"f",
        };
        text.splice(range.start + 1..range.end, flags.chain(letters).copied());
    }
    (*text != **format).then(|| Splice::over(view.expression(arguments[at]).span, string_literal(&text)))
}
