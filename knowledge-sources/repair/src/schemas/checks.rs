//! Checks that may be missing: for null, a bound, a zero divisor, and the end of the input or of a string.

use plansight_model::libc::{Effect, effect};
use plansight_model::operator::BinaryOp;
use plansight_model::source::Span;
use plansight_model::syntax::{ExprId, ExprKind, StmtId, StmtKind};
use plansight_model::types::Type;
use plansight_rewrite::{is_constant, is_pure};

use super::Scene;
use super::expressions::operand;
use crate::editing::candidate::{Schema, Splice};
use crate::editing::layout::lifted;

/// How many variables are tried as the bound of an index.
const BOUNDS: usize = 3;
/// How many ways out are tried after a check that fails.
const RETURNS: usize = 3;

pub fn add(scene: &mut Scene) {
    let view = scene.view;
    let returns = scene.subject.returns(view.function);
    for statement in scene.statements.clone() {
        if matches!(view.kind(statement), StmtKind::Block(_) | StmtKind::Case { .. } | StmtKind::Label { .. }) {
            continue;
        }
        let own = view.expressions_in(view.header(statement));
        let mut checks: Vec<_> = own.iter().flat_map(|&id| needs(scene, id)).collect();
        checks.sort();
        checks.dedup();
        for [holds, fails] in checks {
            guard(scene, statement, [&holds, &fails], &returns[..returns.len().min(RETURNS)]);
        }
        if view.is_loop(statement) {
            ends(scene, statement);
            terminators(scene, statement);
        }
    }
}

/// What must hold for an expression to be evaluated, and its opposite.
fn needs(scene: &Scene, id: ExprId) -> Vec<[String; 2]> {
    let view = scene.view;
    let test = |subject: ExprId, [holds, fails]: [&str; 2], bound: &str| {
        let is_safe =
            is_pure(view.function, subject) || matches!(view.expression(subject).kind, ExprKind::Member { .. });
        let subject = (is_safe && !is_constant(view.function, subject)).then(|| operand(scene, subject))?;
        Some([holds, fails].map(|symbol| format!("{subject} {symbol} {bound}")))
    };
    let not_null =
        |it: ExprId| matches!(view.expression(it).ty, Type::Pointer(_)).then(|| test(it, ["!=", "=="], view.null()))?;
    match view.expression(id).kind {
        ExprKind::Deref(base) | ExprKind::Member { base, arrow: true, .. } => {
            let is_array = matches!(view.expression(base).ty, Type::Array(..));
            test(base, ["!=", "=="], view.null()).into_iter().filter(|_| !is_array).collect()
        }
        ExprKind::Binary(BinaryOp::Div | BinaryOp::Rem, _, divisor) => {
            test(divisor, ["!=", "=="], "0").into_iter().collect()
        }
        ExprKind::Index(base, index) => {
            let length = if let Type::Array(_, Some(length)) = view.expression(base).ty {
                Some(length.to_string())
            } else {
                None
            };
            let (text, written) = (view.text(index), view.written_in(view.span(view.holder(view.expression(id).span))));
            let sizes = view.variables_at(view.expression(id).span).into_iter();
            let sizes = sizes.filter(|(var, it)| {
                it.ty.is_integer() && it.ty != Type::CHAR && it.name != text && !written.contains(var)
            });
            let bounds = length.into_iter().chain(sizes.take(BOUNDS).map(|(_, it)| it.name.to_string()));
            let above = bounds.filter_map(|bound| test(index, ["<", ">="], &bound));
            above.chain(test(index, [">=", "<"], "0")).chain(not_null(base)).collect()
        }
        ExprKind::Call { ref arguments, .. } => {
            let is_input = view.call(id).is_some_and(|(name, _)| matches!(effect(name), Some(Effect::Scans(_))));
            arguments
                .iter()
                .filter(|&&it| !is_input && !matches!(view.expression(it).kind, ExprKind::AddressOf(_)))
                .filter_map(|&it| not_null(it))
                .collect()
        }
        _ => Vec::new(),
    }
}

/// A condition as it can stand beside one logical operator. `other` is the one that it must not be mixed with.
fn joined(scene: &Scene, condition: ExprId, other: BinaryOp) -> String {
    match scene.view.expression(condition).kind {
        ExprKind::Binary(op, ..) if op != other => scene.view.text(condition),
        _ => operand(scene, condition),
    }
}

fn guard(scene: &mut Scene, statement: StmtId, [holds, fails]: [&str; 2], returns: &[String]) {
    let (view, span) = (scene.view, scene.view.span(statement));
    if let Some(condition) = view.condition(statement) {
        let [for_and, for_or] = [BinaryOp::Or, BinaryOp::And].map(|other| joined(scene, condition, other));
        scene.replace(Schema::Check, condition, format!("{holds} && {for_and}")).cost = 0.5;
        scene.replace(Schema::Check, condition, format!("{fails} || {for_or}")).cost = 1.0;
    } else if matches!(view.kind(statement), StmtKind::Expr(_)) {
        let text = [format!("if ({holds})\n\t").as_bytes(), &lifted(view, span, 1)].concat();
        scene.add(Schema::Check, [Splice::over(span, text)]).cost = 0.7;
    }
    let is_looped = view.ancestors(statement).any(|it| view.is_loop(it));
    let ways_out = returns.iter().map(String::as_str).chain(["break;", "continue;"].into_iter().filter(|_| is_looped));
    let is_declared = |name: &str| {
        matches!(view.kind(statement), StmtKind::For { .. } | StmtKind::Declare(_)) && {
            let inside =
                view.function.variables.iter().filter(|it| span.contains(Span { end: it.scope.start, ..it.scope }));
            inside
                .into_iter()
                .any(|it| name.split(|c: char| !c.is_alphanumeric() && c != '_').any(|word| word == it.name))
        }
    };
    for way_out in ways_out.filter(|_| !view.is_chained(statement) && !is_declared(fails)) {
        scene.add(Schema::Check, [Splice::before(span, format!("if ({fails})\n\t{way_out}"))]).cost = 0.8;
    }
}

/// A loop that reads characters may not know all the ways in which they end.
fn ends(scene: &mut Scene, statement: StmtId) {
    let view = scene.view;
    let Some(condition) = view.condition(statement) else { return };
    let mut characters = Vec::new();
    for id in view.expressions_in(view.span(statement)) {
        let is_read = |it: ExprId| view.call(it).is_some_and(|(name, _)| effect(name) == Some(Effect::ReturnsInput));
        let is_own = view.expression(condition).span.contains(view.expression(id).span);
        match view.expression(id).kind {
            ExprKind::Assign { target, value, .. } if is_read(value) => characters.push(target),
            ExprKind::Binary(op, left, _) if is_own && op.is_comparison() && view.expression(left).ty == Type::CHAR => {
                characters.push(left)
            }
            ExprKind::Index(..) if view.expression(id).ty == Type::CHAR => characters.push(id),
            _ => {}
        }
        let scan = view.call(id).filter(|(name, _)| *name == "scanf");
        let holder = view.holder(view.expression(id).span);
        if let Some((_, arguments)) = scan.filter(|_| view.called(holder).is_some()) {
            let text = format!("if ({} != {})\n\tbreak;", view.text(id), arguments.len() - 1);
            scene.add(Schema::Check, [Splice::over(view.span(holder), text)]);
        }
    }
    characters.retain(|&it| {
        is_pure(view.function, it) && view.is_in_scope(view.expression(it).span, view.expression(condition).span)
    });
    let mut texts: Vec<_> = characters.into_iter().map(|it| view.text(it)).collect();
    texts.dedup();
    let own = joined(scene, condition, BinaryOp::Or);
    for text in texts.iter().take(2) {
        for ends in [&["EOF"][..], &[r"'\n'"], &[r"'\0'"], &["' '"], &[r"'\n'", "EOF"]] {
            let tests: Vec<_> = ends.iter().map(|end| format!("{text} != {end}")).collect();
            scene.replace(Schema::Check, condition, format!("{own} && {}", tests.join(" && ")));
            scene.replace(Schema::Check, condition, tests.join(" && ")).cost = 1.0;
        }
    }
}

/// A string that a loop fills may have no end.
fn terminators(scene: &mut Scene, statement: StmtId) {
    let (view, span) = (scene.view, scene.view.span(statement));
    let after = Span { start: span.end, ..span };
    for id in view.expressions_in(span) {
        let (ExprKind::Assign { target, .. } | ExprKind::AddressOf(target)) = view.expression(id).kind else {
            continue;
        };
        let ExprKind::Index(base, index) = view.expression(target).kind else { continue };
        let index = if let ExprKind::Step { target, .. } = view.expression(index).kind { target } else { index };
        let is_there = |it: ExprId| view.is_in_scope(view.expression(it).span, after) && is_pure(view.function, it);
        if view.expression(target).ty == Type::CHAR && is_there(base) && is_there(index) {
            for (offset, cost) in [("", 0.0), (" - 1", 1.0), (" + 1", 1.0)] {
                let text = format!(r"{}[{}{offset}] = '\0';", view.text(base), view.text(index));
                scene.add(Schema::Check, [Splice::after(span, text)]).cost = cost;
            }
        }
    }
}
