//! The tokens that can be given a fault, each with what may take its place.

use std::sync::Arc;

use plansight::{Analyser, FoundPlan, Sources};
use plansight_model::Name;
use plansight_model::operator::BinaryOp::{self, *};
use plansight_model::source::{SourceFile, Span};
use plansight_model::syntax::{Expr, ExprId, ExprKind, Function, StmtKind, Storage};
use plansight_model::types::Type;
use plansight_parser::Project;

pub struct Site {
    pub file: Arc<SourceFile>,
    pub function: Name,
    /// The largest plan that has its line.
    pub plan: Arc<FoundPlan>,
    pub is_runnable: bool,
    pub is_in_loop_header: bool,
    pub token: Span,
    pub kind: &'static str,
    pub replacements: Vec<String>,
}

impl Site {
    pub fn line(&self) -> u32 {
        self.file.line(self.token.start)
    }

    pub fn mutant(&self, text: &str) -> Arc<SourceFile> {
        let mut bytes = self.file.bytes.clone();
        bytes.splice(self.token.range(), text.bytes());
        Arc::new(SourceFile::new(&self.file.path, bytes))
    }
}

/// Each file is read on its own, with the headers that it includes, so that a fault costs one file's work.
pub fn alone(file: &Arc<SourceFile>) -> Sources {
    Sources { files: vec![file.clone()], skipped: Vec::new() }
}

pub fn sites(analyser: &Analyser, file: &Arc<SourceFile>) -> Vec<Site> {
    let project = Project::new(vec![file.clone()]);
    sites_in(analyser, &project, 0, analyser.recognize(&alone(file), None).functions)
}

/// The sites of one file of a project, given what `recognize` finds in it.
pub fn sites_in(analyser: &Analyser, project: &Project, file: usize, found: Vec<plansight::Function>) -> Vec<Site> {
    let (definitions, mut sites) = (project.definitions(file), Vec::new());
    for function in found {
        let mut named = definitions.iter().filter(|it| it.name == function.name);
        let plans: Vec<_> = function.plans.into_iter().filter(|it| !it.trivial).map(Arc::new).collect();
        let (Some(definition), None, false) = (named.next(), named.next(), plans.is_empty()) else { continue };
        let Ok(parsed) = project.parse(definition) else { continue };
        let (file, syntax) = (&definition.file, &*parsed.function);
        let mut tokens: Vec<_> = syntax.expressions.indices().filter_map(|id| token(file, syntax, id)).collect();
        tokens.sort_by_key(|it| it.0);
        tokens.dedup_by_key(|it| it.0);
        for (token, kind, replacements) in tokens.into_iter().filter(|it| !it.2.is_empty()) {
            let line = file.line(token.start);
            let Some(plan) = plans.iter().filter(|it| it.lines.contains(&line)).max_by_key(|it| it.lines.len()) else {
                continue;
            };
            let is_loop = |kind: &StmtKind| {
                matches!(kind, StmtKind::For { .. } | StmtKind::While { .. } | StmtKind::DoWhile { .. })
            };
            sites.push(Site {
                file: file.clone(),
                function: function.name.clone(),
                is_runnable: analyser.plan(&plan.plan).is_some_and(|it| it.is_runnable(0)),
                is_in_loop_header: syntax.statements.iter().any(|it| is_loop(&it.kind) && it.header.contains(token)),
                plan: plan.clone(),
                token,
                kind,
                replacements,
            });
        }
    }
    sites
}

/// An expression's own token, unless a macro made it.
fn token(file: &SourceFile, syntax: &Function, id: ExprId) -> Option<(Span, &'static str, Vec<String>)> {
    let (expr, get) = (&syntax.expressions[id], |id: ExprId| &syntax.expressions[id]);
    let find = |start: u32, end: u32, symbol: &str| {
        let between = file.text(Span { start, end: end.max(start) });
        let at = start as usize + between.find(symbol)?;
        (between.trim_matches(|c: char| c.is_whitespace() || "()".contains(c)) == symbol)
            .then(|| Span::new(at, at + symbol.len()))
    };
    let operator = |op: BinaryOp, left: &Expr, right: &Expr, suffix: &str| {
        let (kind, all): (_, &[BinaryOp]) = match op {
            // C gives no order to a pointer and null.
            Eq | Ne if left.ty.element().is_some() && matches!(right.kind, ExprKind::Int(_) | ExprKind::Cast(_)) => {
                ("relational operator", &[Eq, Ne])
            }
            _ if op.is_comparison() => ("relational operator", &[Lt, Le, Gt, Ge, Eq, Ne]),
            Add | Sub if left.ty.element().is_some() && right.ty.is_integer() => ("arithmetic operator", &[Add, Sub]),
            _ if left.ty.element().is_some() || right.ty.element().is_some() => return None,
            Add | Sub | Mul | Div | Rem => ("arithmetic operator", &[Add, Sub, Mul, Div]),
            _ => return None,
        };
        let others = all.iter().filter(|&&it| it != op).map(|it| format!("{}{suffix}", it.symbol())).collect();
        Some((find(left.span.end, right.span.start, &format!("{}{suffix}", op.symbol()))?, kind, others))
    };
    match expr.kind {
        ExprKind::Binary(op, left, right) => operator(op, get(left), get(right), ""),
        ExprKind::Assign { op: Some(op), target, value } => operator(op, get(target), get(value), "="),
        ExprKind::Step { op, target, postfix } => {
            let (start, end) =
                if postfix { (get(target).span.end, expr.span.end) } else { (expr.span.start, get(target).span.start) };
            Some((
                find(start, end, &op.symbol().repeat(2))?,
                "++ or --",
                vec![if op == Add { "--" } else { "++" }.into()],
            ))
        }
        ExprKind::Int(value) if file.bytes[expr.span.start as usize].is_ascii_digit() => {
            let spell = |it: i64| if it < 0 { format!("({it})") } else { it.to_string() };
            Some((expr.span, "constant", [value.checked_sub(1)?, value.checked_add(1)?].map(spell).into()))
        }
        ExprKind::Var(var) if file.text(expr.span) == syntax.variables[var].name.as_str() => {
            let own = &syntax.variables[var];
            let is_alike = |ty: &Type| match own.ty {
                Type::Unknown => false,
                Type::Array(ref element, _) => ty.element() == Some(element),
                _ => *ty == own.ty || ty.is_integer() && own.ty.is_integer(),
            };
            let visible =
                syntax.variables.iter().filter(|it| it.storage != Storage::Global && it.scope.contains(expr.span));
            let others = visible.filter(|it| it.name != own.name && !it.name.is_empty() && is_alike(&it.ty));
            Some((expr.span, "variable", others.map(|it| it.name.to_string()).collect()))
        }
        _ => None,
    }
}
