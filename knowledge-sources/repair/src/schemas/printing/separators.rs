//! What a loop prints between its items belongs after all but the last, or before all but the first.

use plansight_model::operator::BinaryOp::{Add, Ge, Gt, Le, Lt, Ne};
use plansight_model::syntax::{ExprKind, StmtId, StmtKind};
use plansight_rewrite::{Format, is_pure, string_literal};

use super::{as_printf, reprinted};
use crate::editing::candidate::{Schema, Splice};
use crate::editing::layout::{lifted_text, spliced};
use crate::schemas::Scene;

pub fn add(scene: &mut Scene) {
    let view = scene.view;
    for id in scene.statements.clone() {
        let (StmtKind::For { body, .. } | StmtKind::While { body, .. }) = *view.kind(id) else { continue };
        let items = view.items(body);
        let (Some(&first), Some(&last)) = (items.iter().find(|&&it| view.is_action(it)), items.last()) else {
            continue;
        };
        let Some(stripped) = stripped(scene, id) else { continue };
        let (has_next, has_previous) = neighbours(scene, id);
        for separator in &scene.expected.separators {
            let print = |test: &String| format!("if ({test})\n\tprintf({});", string_literal(separator));
            let after = has_next.iter().map(|test| (last, Splice::after(view.span(last), print(test)), 0.0));
            let before = has_previous.iter().map(|test| (first, Splice::before(view.span(first), print(test)), 0.1));
            for (beside, mut added, cost) in after.chain(before) {
                let mut splices = stripped.clone();
                let span = view.span(beside);
                // A statement that goes leaves its place to the new one, and a lone body gets its braces once.
                if splices.iter().any(|it| it.span == span) {
                    splices.retain(|it| it.span != span);
                    added = Splice::over(span, added.text);
                } else if !view.is_listed(beside) {
                    let own = spliced(view, span, &splices);
                    let own = lifted_text(view, span.start, &own, 0);
                    let parts = if cost == 0.0 { [own, added.text] } else { [added.text, own] };
                    (splices, added) = (Vec::new(), Splice::over(span, parts.join(&b'\n')));
                }
                splices.push(added);
                splices.sort_by_key(Splice::replaced);
                scene.add(Schema::Separator, splices).cost = cost;
            }
        }
    }
}

/// The edits that take the separators from the prints of a loop's own. `None` if it prints nothing.
fn stripped(scene: &Scene, id: StmtId) -> Option<Vec<Splice>> {
    let view = scene.view;
    let is_own = |&it: &StmtId| view.ancestors(it).find(|&outer| view.is_loop(outer)) == Some(id);
    let prints = view.statements_in(view.span(id)).iter().copied().filter(is_own).filter_map(|it| {
        let StmtKind::Expr(call) = *view.kind(it) else { return None };
        Some((it, call, as_printf(scene, call)?))
    });
    let prints: Vec<_> = prints.collect();
    let strip = |(statement, call, (format, arguments)): &(StmtId, _, (Format, Vec<_>))| {
        let (mut bare, last) = (format.clone(), format.conversions.len());
        let kept = bare.texts[last].iter().rposition(|it| !b" \t,".contains(it)).map_or(0, |at| at + 1);
        bare.texts[last].truncate(kept);
        bare.texts[0] = bare.texts[0].iter().copied().skip_while(|it| b" \t".contains(it)).collect();
        match &bare.texts[..] {
            [text] if text.is_empty() => Some(Splice::over(view.span(*statement), "")),
            _ => (bare != *format).then(|| reprinted(scene, *call, &bare, arguments)),
        }
    };
    (!prints.is_empty()).then(|| prints.iter().filter_map(strip).collect())
}

/// The tests, at the end of a turn, that another is to come; and at its start, that one has been.
fn neighbours(scene: &Scene, id: StmtId) -> (Vec<String>, Vec<String>) {
    let view = scene.view;
    let Some(condition) = view.condition(id).filter(|&it| is_pure(view.function, it)) else {
        return Default::default();
    };
    let StmtKind::For { init, step: Some(step), .. } = *view.kind(id) else {
        return (vec![view.text(condition)], Vec::new());
    };
    let is_rising = matches!(
        view.expression(step).kind,
        ExprKind::Step { op: Add, .. } | ExprKind::Assign { op: Some(Add) | None, .. }
    );
    let has_next = match view.expression(condition).kind {
        ExprKind::Binary(op, left, right) => {
            let is_stepped =
                |it| view.variable(it).is_some_and(|var| view.written_in(view.expression(step).span).contains(&var));
            let [a, b] = [left, right].map(|it| view.text(it));
            let sign = if is_rising { '+' } else { '-' };
            match op {
                Le | Ge => Some(format!("{a} {} {b}", &op.symbol()[..1])),
                Lt | Gt | Ne if is_stepped(right) => Some(format!("{a} {} {b} {sign} 1", op.symbol())),
                Lt | Gt | Ne => Some(format!("{a} {sign} 1 {} {b}", op.symbol())),
                _ => None,
            }
        }
        _ => None,
    };
    let start = init.and_then(|init| match view.kind(init) {
        StmtKind::Declare(declared) => {
            declared.first().and_then(|&(var, value)| Some((view.function.variables[var].name.to_string(), value?)))
        }
        &StmtKind::Expr(it) => match view.expression(it).kind {
            ExprKind::Assign { op: None, target, value } => Some((view.text(target), value)),
            _ => None,
        },
        _ => None,
    });
    let has_previous =
        start.map(|(name, value)| format!("{name} {} {}", if is_rising { '>' } else { '<' }, view.text(value)));
    (has_next.into_iter().collect(), has_previous.into_iter().collect())
}
