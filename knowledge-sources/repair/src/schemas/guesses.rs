//! In a small function there is room to try any variable, and any short assignment, anywhere.

use plansight_model::operator::BinaryOp;
use plansight_model::syntax::{ExprKind, StmtKind, Storage, Variable};
use plansight_rewrite::is_constant;

use super::expressions::operand;
use super::{Scene, is_number};
use crate::editing::candidate::Schema;
use crate::editing::layout::lifted;

const MAX_STATEMENTS: usize = 70;
/// Of the variables in scope, so many are tried.
const VARIABLES: usize = 8;

pub fn add(scene: &mut Scene) {
    let view = scene.view;
    if view.statements.len() > MAX_STATEMENTS {
        return;
    }
    let numbers = |place| -> Vec<_> {
        view.variables_at(place).into_iter().filter(|it| is_number(&it.1.ty)).take(VARIABLES).collect()
    };
    let written = view.written_in(view.function.span);
    let copies: Vec<_> = view
        .statements
        .iter()
        .copied()
        .filter(|&it| matches!(view.kind(it), StmtKind::Expr(_) | StmtKind::If { .. }) && !view.is_chained(it))
        .collect();
    for gap in scene.gaps() {
        let there = numbers(gap.span);
        for (_, Variable { name, .. }) in
            there.iter().filter(|(var, it)| written.contains(var) || it.storage == Storage::Parameter)
        {
            for (text, cost) in [
                ("{} = 0;", -1.3),
                ("{} = 1;", -0.3),
                ("{}++;", -0.5),
                ("{}--;", 0.0),
                ("{} = abs({});", 0.0),
                ("{} = -{};", 0.3),
            ] {
                scene.insert(Schema::Guess, &gap, text.replace("{}", name)).cost = cost;
            }
            for (_, other) in there.iter().filter(|(_, other)| other.name != *name && there.len() <= 6) {
                scene.insert(Schema::Guess, &gap, format!("{name} = {};", other.name)).cost = 0.4;
            }
        }
        for &copy in copies
            .iter()
            .filter(|&&it| view.is_in_scope(view.span(it), gap.replaced()) && view.span(it).range().len() < 120)
        {
            scene.insert(Schema::Guess, &gap, lifted(view, view.span(copy), 0));
        }
    }
    let places = view.places();
    for id in scene.expressions().into_iter().filter(|&it| is_number(&view.expression(it).ty)) {
        let expression = view.expression(id);
        let there = numbers(expression.span);
        let is_value = !places[id]
            && !matches!(expression.kind, ExprKind::Assign { .. } | ExprKind::Step { .. } | ExprKind::Call { .. });
        let is_test = matches!(expression.kind, ExprKind::Binary(op, ..) if op >= BinaryOp::Lt);
        if view.variable(id).is_some() || is_value && !is_test {
            there.iter().for_each(|(_, it)| scene.replace(Schema::Guess, id, it.name.to_string()).cost = -1.0);
        }
        if is_value && !is_test && !is_constant(view.function, id) {
            let own = operand(scene, id);
            for tail in ["+ 1", "- 1", "+ 2", "- 2", "* 2", "/ 2", "/ 10", "% 10", "* 10"] {
                scene.replace(Schema::Guess, id, format!("({own} {tail})"));
            }
            ["0", "1"].into_iter().for_each(|it| _ = scene.replace(Schema::Guess, id, it.into()));
            for (symbol, (_, other)) in ["+", "-"]
                .iter()
                .flat_map(|symbol| there.iter().map(move |it| (symbol, it)))
                .filter(|_| there.len() <= 5)
            {
                scene.replace(Schema::Guess, id, format!("({own} {symbol} {})", other.name)).cost = 0.5;
            }
        }
    }
}
