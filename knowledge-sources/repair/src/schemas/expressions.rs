//! Edits of an expression that are more than a mutant's one token.

use plansight_model::operator::BinaryOp::{self, And, Eq, Ge, Gt, Le, Lt, Ne, Or};
use plansight_model::source::Span;
use plansight_model::syntax::{ExprId, ExprKind, StmtId, StmtKind};
use plansight_model::types::Type;
use plansight_rewrite::{Edit, is_constant, operator_between};

use super::{Scene, character, is_number};
use crate::editing::candidate::{Schema, Splice};
use crate::editing::tokens::edited;

pub fn add(scene: &mut Scene) {
    let (view, places) = (scene.view, scene.view.places());
    for id in scene.expressions().into_iter().filter(|&it| !places[it]) {
        let expression = view.expression(id);
        if let ExprKind::Binary(op, left, right) = expression.kind {
            binary(scene, id, op, [left, right]);
        }
        // An assignment in a condition may have taken all that follows for its value.
        if let (ExprKind::Assign { value, .. }, Some(_)) =
            (&expression.kind, view.condition(view.holder(expression.span)))
        {
            let firsts = std::iter::successors(Some(*value), |&it| match view.expression(it).kind {
                ExprKind::Binary(op, left, _) if op >= Lt => Some(left),
                _ => None,
            });
            if let Some(first) =
                firsts.skip(1).last().filter(|&it| view.expression(it).span.start == view.expression(*value).span.start)
            {
                let span = Span { end: view.expression(first).span.end, ..expression.span };
                scene.add(Schema::Operator, [Splice::over(span, [b"(", view.bytes(span), b")"].concat())]);
            }
        }
        let is_character = view.bytes(expression.span).starts_with(b"'");
        if is_character {
            for byte in *b"\n \0" {
                scene.replace(Schema::Constant, id, character(byte));
            }
            scene.replace(Schema::Constant, id, "EOF".into());
        } else if is_constant(view.function, id) && is_number(&expression.ty) {
            // A number may stand where the input should decide.
            for (_, variable) in view.variables_at(expression.span).into_iter().filter(|it| is_number(&it.1.ty)).take(8)
            {
                scene.replace(Schema::Variable, id, variable.name.to_string()).cost = 1.0;
            }
            for (number, cost) in [("1", 0.0), ("2", 0.7), ("-1", 0.7), ("3", 1.2), ("10", 1.2)] {
                scene.replace(Schema::Constant, id, number.into()).cost = cost;
            }
        }
    }
    first_elements(scene);
    for statement in scene.statements.clone() {
        view.condition(statement).into_iter().for_each(|it| condition(scene, it));
        values(scene, statement);
    }
}

fn binary(scene: &mut Scene, id: ExprId, op: BinaryOp, [left, right]: [ExprId; 2]) {
    let view = scene.view;
    let span = view.expression(id).span;
    let symbol = operator_between(&view.file.bytes, view.function, [left, right], op.symbol());
    let holder = view.holder(span);
    let moved = match op {
        Lt => Some((Le, true)),
        Gt => Some((Ge, true)),
        Le => Some((Lt, false)),
        Ge => Some((Gt, false)),
        _ => None,
    };
    if let Some((symbol, (other, admits_equals))) = symbol.zip(moved) {
        let is_of_a_loop = view.is_loop(holder);
        scene.add_alike(Schema::Sweep, (admits_equals, is_of_a_loop), Splice::over(symbol, other.symbol()));
        scene.add_alike(Schema::Sweep, (op, is_of_a_loop), Splice::over(symbol, other.symbol())).cost = 0.3;
    }
    let [a, b] = [left, right].map(|it| view.text(it));
    match (&view.expression(left).kind, &view.expression(right).kind) {
        // As in mathematics.
        (&ExprKind::Binary(inner, _, middle), _) if op.is_comparison() && inner.is_comparison() => {
            let text = format!("({a} && {} {} {b})", view.text(middle), op.symbol());
            let splice = scene.splice(span, text);
            scene.add_alike(Schema::Structure, "chain", splice);
        }
        // As in speech: `c == 'a' || 'e'`.
        (&ExprKind::Binary(..), ExprKind::Int(_) | ExprKind::Var(_)) if matches!(op, And | Or) => {
            let mut compared = view.expressions_in(view.expression(left).span).into_iter();
            if let Some(ExprKind::Binary(test, subject, _)) =
                compared.find(|&it| is_comparison(scene, it)).map(|it| &view.expression(it).kind)
            {
                let splice =
                    scene.splice(view.expression(right).span, format!("{} {} {b}", view.text(*subject), test.symbol()));
                scene.add_alike(Schema::Structure, "subject", splice);
            }
        }
        _ => {}
    }
    // Parentheses may be missing.
    if let ExprKind::Binary(inner, first, second) = view.expression(right).kind
        && inner != op
        && !op.is_comparison()
    {
        let text =
            format!("(({a} {} {}) {} {})", op.symbol(), operand(scene, first), inner.symbol(), operand(scene, second));
        scene.replace(Schema::Operator, id, text).cost = 0.5;
    }
    if let ExprKind::Binary(inner, first, second) = view.expression(left).kind
        && !op.is_comparison()
        && !(inner == op && matches!(op, And | Or | BinaryOp::Add))
    {
        let text = format!(
            "({} {} ({} {} {}))",
            operand(scene, first),
            inner.symbol(),
            operand(scene, second),
            op.symbol(),
            operand(scene, right)
        );
        scene.replace(Schema::Operator, id, text).cost = 0.5;
    }
    if matches!(op, BinaryOp::Sub | BinaryOp::Div | BinaryOp::Rem) && is_number(&view.expression(left).ty) {
        let text = format!("({} {} {})", operand(scene, right), op.symbol(), operand(scene, left));
        scene.replace(Schema::Variable, id, text);
    }
    let bitwise = [(BinaryOp::BitAnd, And), (BinaryOp::BitOr, Or)];
    if let Some((symbol, (_, logical))) = symbol.zip(bitwise.into_iter().find(|it| it.0 == op)) {
        scene.add_alike(Schema::Operator, op, Splice::over(symbol, logical.symbol()));
    }
    if matches!(op, Eq | Ne) && view.expression(right).ty.element() == Some(&Type::CHAR) && b.starts_with('"') {
        let text = match &view.expression(right).kind {
            ExprKind::Text(value) if value.len() == 1 && is_number(&view.expression(left).ty) => {
                format!("({a} {} {})", op.symbol(), character(value[0]))
            }
            _ => format!("(strcmp({a}, {b}) {} 0)", op.symbol()),
        };
        let splice = scene.splice(span, text);
        scene.add_alike(Schema::Structure, "string", splice);
    }
}

/// A variable that is to hold one of an array's elements may have to start with the first.
fn first_elements(scene: &mut Scene) {
    let view = scene.view;
    let declared = view
        .function
        .statements
        .iter()
        .flat_map(|it| if let StmtKind::Declare(all) = &it.kind { &all[..] } else { &[] });
    let assigned = view.function.expressions.iter().filter_map(|it| match it.kind {
        ExprKind::Assign { op: None, target, value } => Some((view.variable(target)?, value)),
        _ => None,
    });
    let stores: Vec<_> = declared.filter_map(|&(var, value)| Some((var, value?))).chain(assigned).collect();
    for &(var, start) in stores.iter().filter(|it| is_constant(view.function, it.1)) {
        for &(_, value) in stores.iter().filter(|it| it.0 == var) {
            if let ExprKind::Index(array, _) = view.expression(value).kind
                && view.is_in_scope(view.expression(array).span, view.expression(start).span)
            {
                scene.replace(Schema::Initialiser, start, format!("{}[0]", view.text(array)));
            }
        }
    }
}

fn is_comparison(scene: &Scene, id: ExprId) -> bool {
    matches!(scene.view.expression(id).kind, ExprKind::Binary(op, ..) if op.is_comparison())
}

/// An expression as it can stand beside any operator.
pub fn operand(scene: &Scene, id: ExprId) -> String {
    let text = scene.view.text(id);
    if scene.view.expression(id).kind.is_loose() { format!("({text})") } else { text }
}

/// A test of an order may lack its mirror image, as "between" has two.
fn condition(scene: &mut Scene, id: ExprId) {
    let view = scene.view;
    let span = view.expression(id).span;
    let flipped = |it: ExprId| {
        let ExprKind::Binary(op @ (Lt | Le | Gt | Ge), left, right) = view.expression(it).kind else { return None };
        let span = operator_between(&view.file.bytes, view.function, [left, right], op.symbol())?;
        let text = op.symbol().bytes().map(|byte| if byte == b'=' { byte } else { b'<' + b'>' - byte }).collect();
        Some(Edit { span, text })
    };
    let flips: Vec<_> = view.expressions_in(span).into_iter().filter_map(flipped).collect();
    if flips.len() > 1 && matches!(view.expression(id).kind, ExprKind::Binary(And, ..)) {
        let text = [b"(", view.bytes(span), b") || (", &edited(&view.file.bytes, span, flips), b")"].concat();
        scene.add_alike(Schema::Structure, "mirror", Splice::over(span, text)).cost = 0.5;
    }
}

/// What is stored, returned, compared or passed on may have the wrong sign or type.
fn values(scene: &mut Scene, statement: StmtId) {
    let view = scene.view;
    let mut values: Vec<ExprId> = match view.kind(statement) {
        StmtKind::Block(_) => return,
        StmtKind::Return(value) => value.iter().copied().collect(),
        StmtKind::Declare(declared) => declared.iter().filter_map(|it| it.1).collect(),
        _ => Vec::new(),
    };
    for id in view.expressions_in(view.header(statement)) {
        match view.expression(id).kind {
            ExprKind::Assign { value, .. } => values.push(value),
            ExprKind::Call { ref arguments, .. } => values.extend(arguments),
            ExprKind::Binary(op, left, _) if op.is_comparison() => values.push(left),
            _ => {}
        }
    }
    for id in values.into_iter().filter(|&it| !is_constant(view.function, it)) {
        let (ty, text, tight) = (&view.expression(id).ty, view.text(id), operand(scene, id));
        let mut wrap = |schema, name: &str, text: String| {
            let splice = scene.splice(view.expression(id).span, text);
            scene.add_alike(schema, name, splice).cost = 1.0;
        };
        if ty.is_float() {
            wrap(Schema::Call, "abs", format!("fabs({text})"));
            wrap(Schema::Cast, "int", format!("(int){tight}"));
        } else if *ty == Type::CHAR {
            wrap(Schema::Cast, "byte", format!("(unsigned char){tight}"));
            ["tolower", "toupper"].into_iter().for_each(|name| wrap(Schema::Call, name, format!("{name}({text})")));
            wrap(Schema::Value, "digit", format!("({tight} - '0')"));
        } else if ty.is_integer() {
            wrap(Schema::Call, "abs", format!("abs({text})"));
            wrap(Schema::Value, "sign", format!("-{tight}"));
        }
    }
}
