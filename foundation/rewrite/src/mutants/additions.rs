//! The statements that may be missing from a place.

use std::collections::BTreeSet;

use plansight_model::libc::effect;
use plansight_model::source::Span;
use plansight_model::syntax::{ExprId, ExprKind, Function, Stmt, StmtKind, Storage, Unit, VarId};
use plansight_model::types::Type;

use super::palette::{Palette, is_capitals, is_constant};
use super::{Change, Mutant, Subject};
use crate::text::one_line;

/// How many different early returns are tried before a statement, and likewise `goto`s.
const RETURNS: usize = 4;
const GOTOS: usize = 2;

/// The text of each `return` that gives a constant or nothing.
pub fn plain_returns<'a>(unit: &'a Unit, function: &'a Function) -> impl Iterator<Item = String> + 'a {
    let is_plain = |value: Option<ExprId>| value.is_none_or(|value| is_constant(function, value));
    let plain =
        function.statements.iter().filter(move |it| matches!(it.kind, StmtKind::Return(value) if is_plain(value)));
    plain.filter_map(|statement| one_line(&unit.file.bytes[statement.span.range()]))
}

/// The statements with which a function could give up early, each with the place that it goes to. Its own returns come
/// first, and then the file's commonest, among which is likely the code for an error.
pub fn ways_out(Subject { unit, returns, .. }: &Subject, function: &Function) -> Vec<(String, u32)> {
    let text = |statement: &Stmt| one_line(&unit.file.bytes[statement.span.range()]);
    let common = returns.iter().filter(|(ty, _)| **ty == function.returns).map(|(_, text)| text.clone());
    let plainest = match function.returns {
        Type::Void => Some("return;"),
        Type::Record(_) | Type::Unknown => None,
        _ => Some("return 0;"),
    };
    let returns =
        plain_returns(unit, function).chain(common).chain(plainest.map(String::from)).map(|text| (text, u32::MAX));
    let gotos = function.statements.iter().filter_map(|goto| {
        let StmtKind::Goto(label) = &goto.kind else { return None };
        let is_target = |it: &&Stmt| matches!(&it.kind, StmtKind::Label { name, .. } if name == label);
        Some((text(goto)?, function.statements.iter().find(is_target)?.span.start))
    });
    let mut seen = BTreeSet::new();
    let mut is_new = |(text, _): &(String, u32)| seen.insert(text.replace([' ', '(', ')'], ""));
    let returns: Vec<_> = returns.filter(&mut is_new).take(RETURNS).collect();
    returns.into_iter().chain(gotos.filter(is_new).take(GOTOS)).collect()
}

impl Palette<'_> {
    /// `place` is empty.
    pub fn additions(&self, place: Span, jumps: Vec<String>) -> Vec<Mutant> {
        let jumps = jumps.into_iter().map(|text| (Change::Jump, text));
        let others = self.statements_for(place).into_iter().map(|text| (Change::Addition, text));
        jumps.chain(others).map(|(change, text)| Mutant { change, span: place, text }).collect()
    }

    /// First values for the variables that are declared with none, to go at `place`.
    pub fn starts(&self, declared: &[(VarId, Option<ExprId>)], place: Span) -> Vec<Mutant> {
        let unset = declared.iter().filter(|(_, value)| value.is_none()).map(|&(var, _)| &self.function.variables[var]);
        let (mut zeros, mut ones) = (Vec::new(), Vec::new());
        for variable in unset.filter(|variable| variable.storage == Storage::Local) {
            let name = &variable.name;
            match variable.ty {
                Type::Array(..) | Type::Record(_) => {
                    zeros.push(format!("__builtin_memset(&{name}, 0, sizeof {name});"))
                }
                Type::Pointer(_) => zeros.push(format!("{name} = 0;")),
                Type::Bool | Type::Int { .. } | Type::Float { .. } => {
                    zeros.push(format!("{name} = 0;"));
                    ones.push(format!("{name} = 1;"));
                }
                _ => {}
            }
        }
        let all = zeros.join(" ");
        let texts = zeros.into_iter().chain(ones).chain([all]);
        texts.map(|text| Mutant { change: Change::Start, span: place, text }).collect()
    }

    /// A statement that drops what a function of the program returns, changed to pass an error on.
    pub fn checked(&self, call: ExprId, statement: Span) -> Option<Mutant> {
        let Function { expressions, returns, .. } = self.function;
        let ExprKind::Call { callee, .. } = expressions[call].kind else { return None };
        let (name, call_text) = (self.text(callee), self.text(call));
        let is_own = effect(&name).is_none() && !is_capitals(&name) && !call_text.contains("error");
        let text = format!("{{ int error = {call_text}; if (error) return error; }}");
        let suits = is_own && expressions[call].ty == Type::INT && returns.is_integer();
        suits.then_some(Mutant { change: Change::Guard, span: statement, text })
    }
}
