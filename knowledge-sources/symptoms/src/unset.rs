//! The edits that make a function notice a read of a local number or pointer that has no value yet.

use plansight_model::source::Span;
use plansight_model::syntax::{ExprKind, Function, StmtKind, Storage, Unit, VarId};
use plansight_model::types::Type;
use plansight_rewrite::Edit;
use rustc_hash::FxHashMap;

/// What a variable's flag holds until it is set. A jump past the declaration leaves anything there.
const UNSET: u32 = 0x5a17_c3e9;

/// The variables that can be followed, each with its declaration.
pub fn variables(unit: &Unit, function: &Function) -> Vec<(VarId, Span)> {
    let items =
        function.statements.iter().flat_map(|it| if let StmtKind::Block(items) = &it.kind { &items[..] } else { &[] });
    let mut found = Vec::new();
    for statement in items.map(|&item| &function.statements[item]) {
        let StmtKind::Declare(declared) = &statement.kind else { continue };
        found.extend(declared.iter().filter(|(_, value)| value.is_none()).map(|&(var, _)| (var, statement.span)));
    }
    found.retain(|&(var, _)| {
        let variable = &function.variables[var];
        let is_scalar = variable.ty.is_integer() || variable.ty.is_float() || matches!(variable.ty, Type::Pointer(_));
        is_scalar && variable.storage == Storage::Local
    });
    // A macro may assign to its arguments, and a declaration may use what it declares.
    let is_macro = |name: &str| !name.contains(char::is_lowercase) || unit.constants.iter().any(|it| it.name == name);
    for expression in &function.expressions {
        match &expression.kind {
            ExprKind::Call { callee, arguments } if is_macro(&unit.file.text(function.expressions[*callee].span)) => {
                let is_passed = |var| {
                    arguments.iter().any(|&it| matches!(function.expressions[it].kind, ExprKind::Var(it) if it == var))
                };
                found.retain(|&(var, _)| !is_passed(var));
            }
            &ExprKind::Var(named) => {
                found.retain(|&(var, declaration)| var != named || !declaration.contains(expression.span))
            }
            _ => {}
        }
    }
    if function.skipped.is_empty() { found } else { Vec::new() }
}

/// `on_read` gives the expression to evaluate where a variable, by its place in the list, is read unset at a span.
pub fn edits(function: &Function, variables: &[(VarId, Span)], on_read: impl Fn(usize, Span) -> String) -> Vec<Edit> {
    let numbers: FxHashMap<_, _> = variables.iter().enumerate().map(|(number, &(var, _))| (var, number)).collect();
    // What each mention of a variable is a part of, where that is more than a read.
    let mut uses = FxHashMap::default();
    for expression in &function.expressions {
        if let ExprKind::Assign { target, .. } | ExprKind::Step { target, .. } | ExprKind::AddressOf(target) =
            expression.kind
        {
            uses.insert(target, expression);
        }
    }
    let mut wraps = Vec::new();
    for (id, mention) in function.expressions.iter_enumerated() {
        let ExprKind::Var(var) = mention.kind else { continue };
        let Some(&number) = numbers.get(&var) else { continue };
        let (flag, name, whole) =
            (format!("plansight_u{number}"), &function.variables[var].name, uses.get(&id).unwrap_or(&mention));
        wraps.push(match whole.kind {
            ExprKind::Assign { op: None, .. } => {
                (whole.span, "__extension__({".into(), format!(";{flag}=0;{name};}})"))
            }
            ExprKind::AddressOf(_) => (whole.span, format!("({flag}=0,"), ")".into()),
            _ => (whole.span, format!("({flag}=={UNSET}&&({}),", on_read(number, mention.span)), ")".into()),
        });
    }
    // Where several begin or end at one place, the longest is the outermost.
    wraps.sort_by_key(|(span, ..)| span.range().len());
    let flags = variables.iter().enumerate();
    let flags = flags.map(|(number, (_, declaration))| {
        Edit::insertion(declaration.end, format!("int plansight_u{number}={UNSET};"))
    });
    let closes = wraps.iter().map(|(span, _, close): &(_, String, String)| Edit::insertion(span.end, close));
    let opens = wraps.iter().rev().map(|(span, open, _)| Edit::insertion(span.start, open));
    flags.chain(closes).chain(opens).collect()
}
