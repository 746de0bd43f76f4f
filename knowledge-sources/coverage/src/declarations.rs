//! The places that never run and can still hold a fault: macros, initialisers outside functions, and locals that are
//! declared with no value. A test reaches one if it runs a statement that names it.

use std::collections::BTreeMap;
use std::sync::Arc;

use index_vec::IndexVec;
use plansight_model::spectra::{Places, Routine, Spectrum, Statement, StatementId};
use plansight_model::syntax::{ExprKind, Function, StmtKind, Storage, Unit};

/// Each definition of a name has the users of them all, so of more than this none stands out.
const MOST_NAMESAKES: usize = 200;

type Named = (Statement, Vec<StatementId>);

/// Adds those that some statement names, after the executable statements.
pub fn add(units: &[&Unit], statements: &mut IndexVec<StatementId, Statement>, runs: &mut [Spectrum]) {
    let places = Places::new(statements);
    let functions = units.iter().flat_map(|&unit| unit.functions.iter().map(move |function| (unit, function)));
    let locals = functions.flat_map(|(unit, function)| locals(unit, function, &places, statements));
    let named: Vec<_> = locals.chain(constants(units, &places)).collect();
    let all = statements.len() + named.len();
    runs.iter_mut().for_each(|run| run.covered.grow(all));
    for (statement, users) in named {
        let id = statements.push(statement);
        for Spectrum { covered, .. } in runs.iter_mut() {
            covered.set(id.index(), users.iter().any(|user| covered.contains(user.index())));
        }
    }
}

fn locals(unit: &Unit, function: &Function, places: &Places, all: &IndexVec<StatementId, Statement>) -> Vec<Named> {
    let mut users = vec![Vec::new(); function.variables.len()];
    for expression in &function.expressions {
        if let ExprKind::Var(var) = expression.kind {
            users[var.index()].extend(places.holding(&unit.file, expression.span));
        }
    }
    let declarations = function.statements.iter().filter_map(|statement| {
        let StmtKind::Declare(declared) = &statement.kind else { return None };
        let locals = declared.iter().filter(|&&(var, _)| function.variables[var].storage == Storage::Local);
        let users: Vec<_> = locals.flat_map(|&(var, _)| &users[var.index()]).copied().collect();
        let routine = all[*users.first()?].routine.clone();
        let is_ranked = places.holding(&unit.file, statement.span).is_some();
        (!is_ranked).then_some((Statement { routine, span: statement.span, is_executable: false }, users))
    });
    declarations.collect()
}

fn constants(units: &[&Unit], places: &Places) -> Vec<Named> {
    let mut users: BTreeMap<&[u8], Vec<StatementId>> = BTreeMap::new();
    for Unit { file, functions, .. } in units {
        for function in functions {
            let names = function.expressions.iter().filter(|it| match it.kind {
                ExprKind::Var(var) => function.variables[var].storage == Storage::Global,
                _ => matches!(it.kind, ExprKind::Int(_) | ExprKind::Function(_)),
            });
            for name in names {
                users.entry(&file.bytes[name.span.range()]).or_default().extend(places.holding(file, name.span));
            }
        }
    }
    let all = units.iter().flat_map(|unit| unit.constants.iter().map(move |constant| (&unit.file, constant)));
    let mut namesakes = BTreeMap::<_, usize>::new();
    all.clone().for_each(|(_, constant)| *namesakes.entry(&constant.name).or_default() += 1);
    // A value is mostly made of earlier ones, which its users then use too.
    let mut named = Vec::new();
    for (file, constant) in all.rev().filter(|(_, constant)| namesakes[&constant.name] <= MOST_NAMESAKES) {
        let Some(mut own) = users.get(constant.name.as_bytes()).filter(|it| !it.is_empty()).cloned() else { continue };
        own.sort_unstable();
        own.dedup();
        let parts = constant.value.iter().map(|token| &file.bytes[token.range()]);
        for part in parts.filter(|part| part[0].is_ascii_alphabetic()) {
            users.entry(part).or_default().extend(&own);
        }
        let routine = Arc::new(Routine { file: file.clone(), name: constant.name.clone(), span: constant.span });
        named.push((Statement { routine, span: constant.span, is_executable: false }, own));
    }
    named.reverse();
    named
}
