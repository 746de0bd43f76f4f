//! A function, with what schemas ask of it most.

use index_vec::IndexVec;
use memchr::memmem;
use plansight_model::source::{SourceFile, Span};
use plansight_model::syntax::{Expr, ExprId, ExprKind, Function, StmtId, StmtKind, Unit, VarId, Variable};
use plansight_rewrite::{is_constant, one_line};
use rustc_hash::{FxHashMap, FxHashSet};

pub struct View<'a> {
    pub unit: &'a Unit,
    pub file: &'a SourceFile,
    pub function: &'a Function,
    /// In source order, without the first clauses of `for` loops and what is inside an expression.
    pub statements: Vec<StmtId>,
    parents: IndexVec<StmtId, Option<StmtId>>,
    /// In the order of their starts, the outer first.
    expressions: Vec<ExprId>,
    /// Names that are spelled as macros are.
    macros: FxHashSet<VarId>,
}

/// A file's functions.
pub struct Views<'a> {
    pub unit: &'a Unit,
    pub all: Vec<View<'a>>,
}

impl<'a> Views<'a> {
    pub fn new(unit: &'a Unit) -> Self {
        Self { unit, all: unit.functions.iter().map(|function| View::new(unit, function)).collect() }
    }

    /// The function whose body holds a span.
    pub fn around(&self, span: Span) -> Option<&View<'a>> {
        let at = self.all.partition_point(|it| it.function.span.start <= span.start).checked_sub(1)?;
        Some(&self.all[at]).filter(|it| it.span(it.function.body).contains(span))
    }
}

impl<'a> View<'a> {
    pub fn new(unit: &'a Unit, function: &'a Function) -> Self {
        let mut parents = IndexVec::from_vec(vec![None; function.statements.len()]);
        let (mut statements, mut waiting) = (Vec::new(), vec![function.body]);
        while let Some(id) = waiting.pop() {
            statements.push(id);
            for child in function.statements[id].kind.bodies().into_iter().rev() {
                parents[child] = Some(id);
                waiting.push(child);
            }
        }
        let all = &function.expressions;
        let mut expressions: Vec<_> = all.indices().collect();
        expressions.sort_by_key(|&id| (all[id].span.start, u32::MAX - all[id].span.end));
        let constants = all.indices().filter(|&id| is_constant(function, id));
        let macros =
            constants.filter_map(|id| if let ExprKind::Var(var) = all[id].kind { Some(var) } else { None }).collect();
        Self { unit, file: &unit.file, function, statements, parents, expressions, macros }
    }

    pub fn kind(&self, id: StmtId) -> &'a StmtKind {
        &self.function.statements[id].kind
    }

    pub fn span(&self, id: StmtId) -> Span {
        self.function.statements[id].span
    }

    pub fn header(&self, id: StmtId) -> Span {
        self.function.statements[id].header
    }

    pub fn expression(&self, id: ExprId) -> &'a Expr {
        &self.function.expressions[id]
    }

    pub fn bytes(&self, span: Span) -> &'a [u8] {
        &self.file.bytes[span.range()]
    }

    /// On one line.
    pub fn line(&self, span: Span) -> String {
        one_line(self.bytes(span)).unwrap_or_else(|| self.file.text(span).into())
    }

    pub fn text(&self, id: ExprId) -> String {
        self.line(self.expression(id).span)
    }

    /// A file that does not say `NULL` may not have it.
    pub fn null(&self) -> &'static str {
        if memmem::find(&self.file.bytes, b"NULL").is_some() { "NULL" } else { "0" }
    }

    pub fn parent(&self, id: StmtId) -> Option<StmtId> {
        self.parents[id]
    }

    /// The nearest first.
    pub fn ancestors(&self, id: StmtId) -> impl Iterator<Item = StmtId> {
        std::iter::successors(self.parent(id), |&it| self.parent(it))
    }

    /// A block's statements, or else the statement itself.
    pub fn items(&self, id: StmtId) -> Vec<StmtId> {
        if let StmtKind::Block(items) = self.kind(id) { items.clone() } else { vec![id] }
    }

    /// The statement so many places on in the same block.
    pub fn neighbour(&self, id: StmtId, offset: isize) -> Option<StmtId> {
        let StmtKind::Block(items) = self.kind(self.parent(id)?) else { return None };
        items
            .get(items.binary_search_by_key(&self.span(id), |&it| self.span(it)).ok()?.checked_add_signed(offset)?)
            .copied()
    }

    /// Whether another statement can stand beside it with no braces.
    pub fn is_listed(&self, id: StmtId) -> bool {
        let mut above = self.ancestors(id).map(|it| self.kind(it));
        matches!(
            above.find(|it| !matches!(it, StmtKind::Case { .. } | StmtKind::Label { .. })),
            Some(StmtKind::Block(_))
        )
    }

    /// Whether it is the `if` of an `else if`.
    pub fn is_chained(&self, id: StmtId) -> bool {
        let is_else = |parent| matches!(self.kind(parent), &StmtKind::If { otherwise, .. } if otherwise == Some(id));
        matches!(self.kind(id), StmtKind::If { .. }) && self.parent(id).is_some_and(is_else)
    }

    pub fn is_loop(&self, id: StmtId) -> bool {
        use StmtKind::{DoWhile, For, MacroLoop, While};
        matches!(self.kind(id), While { .. } | DoWhile { .. } | For { .. } | MacroLoop { .. })
    }

    pub fn is_simple(&self, id: StmtId) -> bool {
        use StmtKind::{Break, Continue, Expr, Goto, Return};
        matches!(self.kind(id), Expr(_) | Break | Continue | Goto(_) | Return(_))
    }

    /// Whether it does something where it stands, and can be moved or copied whole.
    pub fn is_action(&self, id: StmtId) -> bool {
        self.is_simple(id) || self.is_loop(id) || matches!(self.kind(id), StmtKind::If { .. } | StmtKind::Switch { .. })
    }

    pub fn condition(&self, id: StmtId) -> Option<ExprId> {
        match *self.kind(id) {
            StmtKind::If { condition, .. }
            | StmtKind::While { condition, .. }
            | StmtKind::DoWhile { condition, .. } => Some(condition),
            StmtKind::For { condition, .. } => condition,
            _ => None,
        }
    }

    /// The innermost statement that holds a span.
    pub fn holder(&self, span: Span) -> StmtId {
        let before = &self.statements[..self.statements.partition_point(|&it| self.span(it).start <= span.start)];
        let last = before.last().copied().unwrap_or(self.function.body);
        [last]
            .into_iter()
            .chain(self.ancestors(last))
            .find(|&it| self.span(it).contains(span))
            .unwrap_or(self.function.body)
    }

    /// Those that begin in a span.
    pub fn statements_in(&self, span: Span) -> &[StmtId] {
        let before = |offset: u32| self.statements.partition_point(|&it| self.span(it).start < offset);
        &self.statements[before(span.start)..before(span.end)]
    }

    /// In the order of their starts, the outer first.
    pub fn expressions_in(&self, span: Span) -> Vec<ExprId> {
        let before = |offset: u32| self.expressions.partition_point(|&it| self.expression(it).span.start < offset);
        let begun = self.expressions[before(span.start)..before(span.end)].iter().copied();
        begun.filter(|&it| span.contains(self.expression(it).span)).collect()
    }

    pub fn variable(&self, id: ExprId) -> Option<VarId> {
        if let ExprKind::Var(var) = self.expression(id).kind { Some(var) } else { None }
    }

    /// The name and the arguments of a call.
    pub fn call(&self, id: ExprId) -> Option<(&'a str, &'a [ExprId])> {
        let ExprKind::Call { callee, arguments } = &self.expression(id).kind else { return None };
        let ExprKind::Function(name) = &self.expression(*callee).kind else { return None };
        Some((name, arguments))
    }

    /// Likewise, for a statement that is no more than a call.
    pub fn called(&self, id: StmtId) -> Option<(&'a str, &'a [ExprId])> {
        if let StmtKind::Expr(it) = *self.kind(id) { self.call(it) } else { None }
    }

    /// The variables that can be named at a place. One that an inner one hides is left out.
    pub fn variables_at(&self, place: Span) -> Vec<(VarId, &'a Variable)> {
        let variables = &self.function.variables;
        let start = Span { end: place.start, ..place };
        let mut seen: Vec<_> = variables
            .iter_enumerated()
            .filter(|&(var, it)| it.scope.contains(start) && !self.macros.contains(&var))
            .collect();
        let mut innermost = FxHashMap::default();
        for (_, it) in &seen {
            let start = innermost.entry(&it.name).or_insert(0);
            *start = it.scope.start.max(*start);
        }
        seen.retain(|(_, it)| innermost[&it.name] == it.scope.start);
        seen
    }

    /// Whether the variables of a piece of the function can all be named at a place.
    pub fn is_in_scope(&self, piece: Span, place: Span) -> bool {
        self.expressions_in(piece).into_iter().filter_map(|id| self.variable(id)).all(|var| {
            let scope = self.function.variables[var].scope;
            scope.contains(place) || piece.contains(scope)
        })
    }

    /// The variables that are assigned, stepped or read into within a span.
    pub fn written_in(&self, span: Span) -> Vec<VarId> {
        let targets = self.expressions_in(span).into_iter().filter_map(|id| match self.expression(id).kind {
            ExprKind::Assign { target, .. } | ExprKind::Step { target, .. } | ExprKind::AddressOf(target) => {
                Some(target)
            }
            _ => None,
        });
        let mut written: Vec<_> = targets.filter_map(|it| self.variable(it)).collect();
        written.sort();
        written.dedup();
        written
    }

    /// For each expression, whether it names a place or a function and so cannot be replaced by any value.
    pub fn places(&self) -> IndexVec<ExprId, bool> {
        let mut is_place = IndexVec::from_vec(vec![false; self.function.expressions.len()]);
        for expression in &self.function.expressions {
            use ExprKind::{AddressOf, Assign, Call, Step};
            if let Assign { target: it, .. } | Step { target: it, .. } | AddressOf(it) | Call { callee: it, .. } =
                expression.kind
            {
                is_place[it] = true;
            }
        }
        is_place
    }
}
