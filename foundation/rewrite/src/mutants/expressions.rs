//! The mutants of one expression.

use plansight_model::libc::{Effect, effect};
use plansight_model::operator::{BinaryOp, UnaryOp};
use plansight_model::source::Span;
use plansight_model::syntax::{ExprId, ExprKind, Function, Storage, VarId};
use plansight_model::types::Type;

use super::palette::{Palette, is_capitals, is_constant};
use super::{Change, Mutant, strings, tokens};
use crate::text::{operator_between, string_literal};

impl Palette<'_> {
    pub fn of_effect(&self, id: ExprId) -> Vec<Mutant> {
        self.collect(|walk| walk.inside(id))
    }

    pub fn of_value(&self, id: ExprId) -> Vec<Mutant> {
        self.collect(|walk| walk.whole_value(id))
    }

    pub fn of_condition(&self, id: ExprId) -> Vec<Mutant> {
        let own = self.collect(|walk| {
            walk.outcomes(id);
            walk.truth(id);
        });
        [own, self.guards(id, self.tests_for(id))].concat()
    }

    /// A test that is missing from a condition may be made nearby.
    pub fn guards(&self, id: ExprId, tests: Vec<String>) -> Vec<Mutant> {
        self.collect(|walk| {
            let own = walk.operand(id);
            for test in tests {
                let joined = [format!("{own} && {test}"), format!("{own} && !({test})"), format!("{own} || {test}")];
                walk.replace(Change::Guard, id, joined);
            }
        })
    }

    fn collect(&self, work: impl FnOnce(&mut Walk)) -> Vec<Mutant> {
        let mut walk = Walk { palette: self, function: self.function, mutants: Vec::new() };
        work(&mut walk);
        walk.mutants
    }
}

pub fn is_number(ty: &Type) -> bool {
    ty.is_integer() || ty.is_float()
}

fn scaled(operand: &str) -> [String; 2] {
    [format!("({operand} * 2)"), format!("({operand} / 2)")]
}

struct Walk<'a> {
    palette: &'a Palette<'a>,
    function: &'a Function,
    mutants: Vec<Mutant>,
}

impl Walk<'_> {
    fn add(&mut self, change: Change, span: Span, texts: impl IntoIterator<Item = impl ToString>) {
        self.mutants.extend(texts.into_iter().map(|text| Mutant { change, span, text: text.to_string() }));
    }

    fn replace(&mut self, change: Change, id: ExprId, texts: impl IntoIterator<Item = impl ToString>) {
        self.add(change, self.function.expressions[id].span, texts);
    }

    /// An expression as it can stand beside any operator.
    fn operand(&self, id: ExprId) -> String {
        let text = self.palette.text(id);
        if self.function.expressions[id].kind.is_loose() { format!("({text})") } else { text }
    }

    fn outcomes(&mut self, id: ExprId) {
        self.replace(Change::Outcome, id, ["0".into(), "1".into(), format!("!{}", self.operand(id))]);
    }

    /// An expression of which only the truth matters.
    fn truth(&mut self, id: ExprId) {
        match self.function.expressions[id].kind {
            ExprKind::Var(var) if !is_constant(self.function, id) => self.other_variables(id, var),
            ExprKind::Assign { op: None, target, value } => self.symbol([target, value], "=", ["=="]),
            _ => {}
        }
        self.inside(id);
    }

    /// What is stored or returned. A part of it may be missing, and a large change shows where.
    fn whole_value(&mut self, id: ExprId) {
        let expression = &self.function.expressions[id];
        let is_truth = matches!(expression.kind, ExprKind::Binary(op, ..) if op >= BinaryOp::Lt);
        if is_number(&expression.ty) && !is_truth && !is_constant(self.function, id) {
            self.replace(Change::Value, id, scaled(&self.operand(id)));
        }
        // A search for the least or the greatest must start beyond them all.
        if matches!(expression.kind, ExprKind::Int(0) | ExprKind::Float(0.0)) && self.palette.has_order {
            self.replace(Change::Value, id, ["2147483647", "-2147483647"]);
        }
        self.value(id);
    }

    /// An expression whose value is used.
    fn value(&mut self, id: ExprId) {
        let expression = &self.function.expressions[id];
        let text = self.palette.text(id);
        let by_one = || [format!("({text} + 1)"), format!("({text} - 1)")];
        match expression.kind {
            ExprKind::Text(ref value) if text.starts_with('"') && text.ends_with('"') => {
                self.replace(Change::Text, id, strings::variations(value).iter().map(|it| string_literal(it)));
            }
            ExprKind::Int(value) if text.starts_with(|first: char| first.is_ascii_digit()) => {
                self.replace(Change::Constant, id, tokens::integers(value));
                self.replace(Change::Variable, id, self.palette.unread(&expression.ty, expression.span));
            }
            ExprKind::Float(value) => self.replace(Change::Constant, id, tokens::floats(value)),
            ExprKind::Int(_) | ExprKind::Var(_)
                if is_constant(self.function, id) && expression.ty.element().is_none() =>
            {
                let is_alike = |other: ExprId| {
                    let first = self.palette.file.bytes[self.function.expressions[other].span.start as usize];
                    is_constant(self.function, other)
                        && self.function.expressions[other].ty == expression.ty
                        && !first.is_ascii_digit()
                        && (first == b'\'') == text.starts_with('\'')
                };
                self.replace(Change::Constant, id, self.palette.names_for(id, is_alike));
                self.replace(Change::Constant, id, by_one().into_iter().chain(["0".into()]));
                self.replace(
                    Change::Value,
                    id,
                    scaled(&text).into_iter().filter(|_| !text.starts_with('\'') && text != "NULL"),
                );
            }
            ExprKind::Var(var) => {
                self.other_variables(id, var);
                self.replace(Change::Operator, id, expression.ty.is_float().then(|| format!("(-{text})")));
                self.replace(Change::Value, id, by_one().into_iter().filter(|_| is_number(&expression.ty)));
            }
            ExprKind::Binary(op, ..) if op >= BinaryOp::Lt => self.outcomes(id),
            ExprKind::Call { .. } | ExprKind::Index(..) | ExprKind::Member { .. } | ExprKind::Deref(_) => {
                self.replace(Change::Value, id, by_one().into_iter().filter(|_| is_number(&expression.ty)));
            }
            _ => {}
        }
        self.inside(id);
    }

    /// An expression that names a place.
    fn place(&mut self, id: ExprId) {
        if let ExprKind::Var(var) = self.function.expressions[id].kind {
            self.other_variables(id, var);
        }
        self.inside(id);
    }

    /// An expression's operator and operands.
    fn inside(&mut self, id: ExprId) {
        let expression = &self.function.expressions[id];
        match expression.kind {
            ExprKind::Unary(op, operand) => {
                self.replace(Change::Operator, id, [self.operand(operand)]);
                if op == UnaryOp::Not { self.truth(operand) } else { self.value(operand) }
            }
            ExprKind::Binary(op, left, right) => self.binary(id, op, [left, right]),
            ExprKind::Assign { op, target, value } => {
                let symbol = format!("{}=", op.map_or("", BinaryOp::symbol));
                if is_number(&expression.ty) {
                    let others = if op.is_some() { &["=", "+=", "-=", "*="][..] } else { &["+="] };
                    self.symbol([target, value], &symbol, others);
                }
                self.place(target);
                self.whole_value(value);
            }
            ExprKind::Step { op, target, postfix } => {
                let (same, other) = if op == BinaryOp::Add { ("++", "--") } else { ("--", "++") };
                let name = self.palette.text(target);
                if matches!(self.function.expressions[target].kind, ExprKind::Var(_)) {
                    let moved = if postfix { format!("{same}{name}") } else { format!("{name}{same}") };
                    self.replace(Change::Operator, id, [format!("{name}{other}"), moved]);
                }
                self.place(target);
            }
            ExprKind::Index(base, index) => {
                self.place(base);
                self.value(index);
            }
            ExprKind::Deref(base) | ExprKind::AddressOf(base) | ExprKind::Member { base, .. } => self.place(base),
            ExprKind::Cast(operand) if expression.ty == Type::Void => self.inside(operand),
            ExprKind::Cast(operand) => self.value(operand),
            ExprKind::Select { condition, then, otherwise } => {
                self.outcomes(condition);
                self.truth(condition);
                then.into_iter().chain([otherwise]).for_each(|branch| self.value(branch));
            }
            ExprKind::Comma(first, second) => [first, second].into_iter().for_each(|part| self.inside(part)),
            ExprKind::Call { callee, ref arguments } => self.call(callee, arguments),
            _ => {}
        }
    }

    fn binary(&mut self, id: ExprId, op: BinaryOp, operands: [ExprId; 2]) {
        use BinaryOp::{Add, And, Div, Eq, Lt, Ne, Or, Sub};
        let [a, b] = operands.map(|id| &self.function.expressions[id].ty);
        let has_pointer = a.element().is_some() || b.element().is_some();
        let others: &[_] = match op {
            Eq | Ne if has_pointer => &[Eq, Ne],
            Add | Sub if has_pointer && b.is_integer() => &[Add, Sub],
            _ if has_pointer && op < Lt => &[],
            _ => tokens::operators(op, a.is_integer() && b.is_integer()),
        };
        self.symbol(operands, op.symbol(), others.iter().map(|op| op.symbol()));
        if matches!(op, And | Or) || !op.is_comparison() && !has_pointer {
            self.replace(Change::Operand, id, operands.map(|id| self.operand(id)));
        }
        if op == Div && a.is_integer() && b.is_integer() {
            self.replace(Change::Value, operands[0], [format!("(double){}", self.operand(operands[0]))]);
        }
        for operand in operands {
            if matches!(op, And | Or) {
                self.replace(Change::Operator, operand, [format!("!{}", self.operand(operand))]);
                self.truth(operand);
            } else {
                self.value(operand);
            }
        }
    }

    fn call(&mut self, callee: ExprId, arguments: &[ExprId]) {
        let all = &self.function.expressions;
        let name = if let ExprKind::Function(name) = &all[callee].kind { name.as_str() } else { "" };
        for pair in arguments.windows(2).filter(|pair| all[pair[0]].ty == all[pair[1]].ty) {
            let span = all[pair[0]].span.join(all[pair[1]].span);
            let [first, second] = [pair[0], pair[1]].map(|id| self.palette.text(id));
            // An argument's span lacks the parentheses around it.
            let gap = self.palette.file.bytes.get(all[pair[0]].span.end as usize..all[pair[1]].span.start as usize);
            if gap.is_some_and(|gap| gap.trim_ascii() == b",") {
                self.add(Change::Variable, span, [format!("{second}, {first}")]);
            }
        }
        for &argument in arguments {
            match &all[argument].kind {
                ExprKind::Text(format) if matches!(effect(name), Some(Effect::Scans(_))) => {
                    self.replace(Change::Text, argument, strings::scans(format).iter().map(|it| string_literal(it)));
                }
                // A macro may assign to its arguments.
                _ if is_capitals(name) => self.place(argument),
                _ => self.value(argument),
            }
        }
    }

    fn symbol(&mut self, operands: [ExprId; 2], symbol: &str, others: impl IntoIterator<Item = impl ToString>) {
        if let Some(span) = operator_between(&self.palette.file.bytes, self.function, operands, symbol) {
            self.add(Change::Operator, span, others);
        }
    }

    fn other_variables(&mut self, id: ExprId, var: VarId) {
        let Function { expressions, variables, .. } = self.function;
        let (span, ty) = (expressions[id].span, &variables[var].ty);
        let suits = |other: ExprId| {
            let ExprKind::Var(candidate) = expressions[other].kind else { return false };
            let candidate = &variables[candidate];
            // A local that is mentioned only later may have no value yet, and help by luck.
            let has_value = candidate.storage != Storage::Local || expressions[other].span.end <= span.start;
            candidate.ty == *ty && candidate.scope.contains(span) && has_value && !is_constant(self.function, other)
        };
        if *ty != Type::Unknown {
            self.replace(Change::Variable, id, self.palette.names_for(id, suits));
            self.replace(Change::Variable, id, self.palette.unread(ty, span));
        }
    }
}
