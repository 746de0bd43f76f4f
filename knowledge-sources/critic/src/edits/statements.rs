//! Edits of how variables start, and of the order of statements.

use plansight_model::near_miss::Patch;
use plansight_model::source::Span;
use plansight_model::syntax::{Expr, ExprId, ExprKind, Function, StmtId, StmtKind, Storage, VarId, Variable};
use plansight_model::types::Type;

use super::tree::{self, Site, as_variable};
use super::{Edit, Manner, Place};
use crate::version::Version;

pub(super) fn add(version: Version, spans: &[Span], sites: &[Site], edits: &mut Vec<Edit>) {
    let syntax = version.syntax();
    // The variables that the loops change, each with a place where they do.
    let mut changed: Vec<_> = (sites.iter().filter(|it| it.place != Place::Start))
        .filter_map(|site| match syntax.expressions[site.id].kind {
            ExprKind::Assign { target, .. } | ExprKind::Step { target, .. } => {
                Some((as_variable(syntax, target)?, syntax.expressions[site.id].span))
            }
            _ => None,
        })
        .filter(|it| syntax.variables[it.0].storage == Storage::Local)
        .collect();
    changed.sort_unstable();
    changed.dedup_by_key(|it| it.0);
    let starts = starts(syntax);
    for (id, statement) in syntax.statements.iter_enumerated() {
        match &statement.kind {
            StmtKind::Declare(all) => {
                let unset = all.iter().filter(|it| it.1.is_none() && changed.iter().any(|other| other.0 == it.0));
                unset.for_each(|it| initialise(version, id, it.0, edits));
            }
            StmtKind::Block(inner) if tree::overlaps(spans, statement.span) => {
                for pair in
                    inner.windows(2).filter(|it| it.iter().all(|&id| tree::overlaps(spans, syntax.statements[id].span)))
                {
                    edits.extend(reorder(version, [pair[0], pair[1]]));
                    edits.extend(keep(version, [pair[0], pair[1]]));
                }
                for &id in inner.iter().filter(|&&it| tree::is_loop(&syntax.statements[it].kind)) {
                    let is_far = |start: &&(VarId, ExprId)| !statement.span.contains(syntax.expressions[start.1].span);
                    let inside = changed.iter().filter(|it| syntax.statements[id].span.contains(it.1));
                    let last_start = |it: &(VarId, Span)| {
                        starts
                            .iter()
                            .rfind(|start| start.0 == it.0 && syntax.expressions[start.1].span.end < it.1.start)
                    };
                    edits.extend(
                        inside
                            .filter_map(last_start)
                            .filter(is_far)
                            .map(|&(var, value)| reset(version, id, var, value)),
                    );
                }
            }
            _ => {}
        }
    }
    for &(var, value) in starts.iter().filter(|it| sites.iter().any(|site| site.id == it.1)) {
        if changed.iter().any(|it| it.0 == var) {
            edits
                .extend(first_element(version, sites, var, value).map(|edit| Edit { sets: [Some(var), None], ..edit }));
        }
    }
}

/// Each constant that a variable is set to, in the order of the text.
fn starts(syntax: &Function) -> Vec<(VarId, ExprId)> {
    let declared =
        syntax.statements.iter().filter_map(|it| if let StmtKind::Declare(all) = &it.kind { Some(all) } else { None });
    let assigned = syntax.expressions.iter().filter_map(|it| match it.kind {
        ExprKind::Assign { op: None, target, value } => Some((as_variable(syntax, target)?, value)),
        _ => None,
    });
    let mut starts: Vec<_> = declared.flatten().filter_map(|it| Some((it.0, it.1?))).chain(assigned).collect();
    starts.retain(|it| matches!(syntax.expressions[it.1].kind, ExprKind::Int(_) | ExprKind::Float(_)));
    starts.sort_by_key(|it| syntax.expressions[it.1].span);
    starts
}

fn initialise(version: Version, declaration: StmtId, var: VarId, edits: &mut Vec<Edit>) {
    let Variable { name, ty, scope, .. } = &version.syntax().variables[var];
    let at = Span { start: scope.start, end: scope.start + name.len() as u32 };
    if version.bytes(at) != name.as_bytes() || !ty.is_integer() && !ty.is_float() {
        return;
    }
    for value in [0, 1] {
        let edit = Edit::new(Manner::Initialise, Place::Start, at, format!("{name} = {value}"), move |function| {
            let value = tree::add(function, ExprKind::Int(value), Type::INT, at);
            if let StmtKind::Declare(all) = &mut function.statements[declaration].kind {
                all.iter_mut().filter(|it| it.0 == var).for_each(|it| it.1 = Some(value));
            }
        });
        edits.push(Edit {
            sets: [Some(var), None],
            remark: Some(format!("the plan starts `{name}` from {value}")),
            ..edit
        });
    }
}

/// Text that goes before a statement: on a line of its own, if the statement is.
fn before(version: Version, statement: Span, text: &str) -> Patch {
    let line = version.file.line_span(version.file.line(statement.start));
    let indent = version.file.text(Span { end: statement.start, ..line });
    let ending = if version.bytes(line).ends_with(b"\r\n") { "\r\n" } else { "\n" };
    let text = if indent.trim().is_empty() { format!("{text}{ending}{indent}") } else { format!("{text} ") };
    Patch { span: Span { end: statement.start, ..statement }, text }
}

/// A variable starts afresh before a loop.
fn reset(version: Version, the_loop: StmtId, var: VarId, value: ExprId) -> Edit {
    let syntax = version.syntax();
    let (Variable { name, ty, .. }, statement) = (syntax.variables[var].clone(), &syntax.statements[the_loop]);
    let (start, at) = (version.text(syntax.expressions[value].span), statement.header);
    let edit = Edit::new(Manner::Reset, Place::Start, at, String::new(), move |function| {
        let target = tree::add(function, ExprKind::Var(var), ty.clone(), at);
        let assignment = tree::add(function, ExprKind::Assign { op: None, target, value }, ty.clone(), at);
        tree::insert_before(function, the_loop, StmtKind::Expr(assignment));
    });
    let remark = Some(format!("the plan starts `{name}` from {start} just before this loop"));
    Edit {
        variable: Some(var),
        sets: [Some(var), None],
        patches: vec![before(version, statement.span, &format!("{name} = {start};"))],
        remark,
        ..edit
    }
}

/// A constant gives way to the first element of the array that the loop sets its variable from.
fn first_element(version: Version, sites: &[Site], var: VarId, value: ExprId) -> Option<Edit> {
    let syntax = version.syntax();
    let at = syntax.expressions[value].span;
    let (array, ty) =
        sites.iter().filter(|it| it.sets == Some(var)).chain(sites).filter(|it| it.place != Place::Start).find_map(
            |site| {
                let (ExprKind::Index(mut array, _) | ExprKind::Deref(mut array)) = syntax.expressions[site.id].kind
                else {
                    return None;
                };
                let (mut root, ty) = (array, &syntax.expressions[site.id].ty);
                if let ExprKind::Step { target, .. } = syntax.expressions[array].kind {
                    (array, root) = (target, target);
                }
                while let ExprKind::Member { base, .. } = syntax.expressions[root].kind {
                    root = base;
                }
                (syntax.variables[as_variable(syntax, root)?].scope.contains(at) && (ty.is_integer() || ty.is_float()))
                    .then(|| (array, ty.clone()))
            },
        )?;
    let text = format!("{}[0]", version.text(syntax.expressions[array].span));
    Some(Edit::new(Manner::FirstElement, Place::Start, at, text, move |function| {
        let zero = tree::add(function, ExprKind::Int(0), Type::INT, at);
        function.expressions[value] = Expr { kind: ExprKind::Index(array, zero), ty: ty.clone(), span: at };
    }))
}

fn expression_of(syntax: &Function, statement: StmtId) -> Option<ExprId> {
    let StmtKind::Expr(id) = syntax.statements[statement].kind else { return None };
    Some(id).filter(|&id| syntax.expressions[id].span.start == syntax.statements[statement].span.start)
}

fn reorder(version: Version, pair: [StmtId; 2]) -> Option<Edit> {
    let syntax = version.syntax();
    let (first, second) = (expression_of(syntax, pair[0])?, expression_of(syntax, pair[1]));
    let kinds = pair.map(|it| syntax.statements[it].kind.clone());
    if second.is_none() && !matches!(&kinds[1], StmtKind::Declare(all) if all.len() == 1) {
        return None;
    }
    let [a, b] = pair.map(|it| syntax.statements[it].span);
    let edit = Edit::new(Manner::Reorder, Place::Work, a, String::new(), move |function| {
        function.statements[pair[0]].kind = kinds[1].clone();
        function.statements[pair[1]].kind = kinds[0].clone();
    });
    let patches = vec![Patch { span: a, text: version.text(b) }, Patch { span: b, text: version.text(a) }];
    let remark = Some("the plan has this statement after the next one".into());
    let sets = [Some(first), second].map(|id| match syntax.expressions[id?].kind {
        ExprKind::Assign { target, .. } | ExprKind::Step { target, .. } => as_variable(syntax, target),
        _ => None,
    });
    let would_be_unset =
        sets[0].is_some_and(|var| is_first_set(syntax, var, a) && sets[1] != Some(var) && is_named(syntax, var, b));
    (a.end <= b.start && !would_be_unset).then_some(Edit { sets, patches, remark, ..edit })
}

fn is_named(syntax: &Function, var: VarId, within: Span) -> bool {
    syntax.expressions.iter().any(|it| matches!(it.kind, ExprKind::Var(it) if it == var) && within.contains(it.span))
}

/// Whether a variable has had no value before a statement.
fn is_first_set(syntax: &Function, var: VarId, statement: Span) -> bool {
    let variable = &syntax.variables[var];
    variable.storage == Storage::Local
        && syntax.statements.iter().any(|it| matches!(&it.kind, StmtKind::Declare(all) if all.contains(&(var, None))))
        && !is_named(syntax, var, Span { end: statement.start, ..variable.scope })
}

/// `a = b; b = a;` keeps `a` before it is overwritten, and `free(p); p = p->next;` the link before it is freed.
fn keep(version: Version, pair: [StmtId; 2]) -> Option<Edit> {
    let syntax = version.syntax();
    let [first, second] =
        [expression_of(syntax, pair[0])?, expression_of(syntax, pair[1])?].map(|it| &syntax.expressions[it].kind);
    let &ExprKind::Assign { op: None, value: stale, .. } = second else { return None };
    let (lost, event) = match (first, &syntax.expressions[stale].kind) {
        (&ExprKind::Assign { op: None, target, .. }, _) => (target, "overwritten"),
        (ExprKind::Call { arguments, .. }, &ExprKind::Member { base, .. }) => {
            as_variable(syntax, base)
                .filter(|&node| arguments.iter().any(|&it| as_variable(syntax, it) == Some(node)))?;
            (stale, "freed")
        }
        _ => return None,
    };
    let (Expr { ty, span, .. }, at) = (syntax.expressions[lost].clone(), syntax.expressions[stale].span);
    let text = version.text(span);
    if text != version.text(at) || lost != stale && span.end > at.start {
        return None;
    }
    let name = ["kept", "kept_value"].into_iter().find(|name| syntax.variables.iter().all(|it| it.name != *name))?;
    let declaration = format!("{} {name} = {text};", spelled(&ty).unwrap_or_else(|| format!("typeof({text})")));
    let mut edit = Edit::new(Manner::Keep, Place::Work, at, name.into(), move |function| {
        let var = function.variables.push(Variable {
            name: name.into(),
            ty: ty.clone(),
            storage: Storage::Local,
            scope: span.join(at),
        });
        let value = function.expressions.push(function.expressions[lost].clone());
        function.expressions[stale].kind = ExprKind::Var(var);
        tree::insert_before(function, pair[0], StmtKind::Declare(vec![(var, Some(value))]));
    });
    edit.patches.insert(0, before(version, syntax.statements[pair[0]].span, &declaration));
    Some(Edit { remark: Some(format!("the plan keeps `{text}` before it is {event}")), ..edit })
}

fn spelled(ty: &Type) -> Option<String> {
    Some(match *ty {
        Type::Int { bits, signed } => {
            let name = ["char", "short", "int", "long"].get(bits.ilog2().checked_sub(3)? as usize)?;
            format!("{}{name}", if signed { "" } else { "unsigned " })
        }
        Type::Float { bits: 32 } => "float".into(),
        Type::Float { bits: 64 } => "double".into(),
        _ => return None,
    })
}
