//! Finds the source text for a value of a match.

use plansight_model::hole::Hole;
use plansight_model::normal::{ExprId, ExprKind, StmtId, StmtKind, VarId};
use plansight_model::values::{Linear, Op, Seen, Sighting, TermId};

use crate::search::Search;

/// Longer code makes a sentence harder to read than the role's own name does.
pub const MAX_LENGTH: usize = 56;

/// How many sightings before a match are searched for a name.
const MAX_LOOK_BACK: usize = 2000;

/// A name within this many bytes of a match is in its reader's view.
const NEARBY: usize = 120;

pub struct Namer<'s, 'a> {
    pub search: &'s Search<'a>,
    statements: &'s [StmtId],
    /// The variables that the matched loops change.
    moving: Vec<VarId>,
}

impl<'s, 'a> Namer<'s, 'a> {
    pub fn new(search: &'s Search<'a>, statements: &'s [StmtId]) -> Self {
        let in_loops = search.loops().flat_map(|it| search.sightings_in(Some(it.1)));
        let assigned = |it: &Sighting| if let Seen::Assigned { var, .. } = it.seen { Some(var) } else { None };
        Self { search, statements, moving: in_loops.filter_map(assigned).collect() }
    }

    pub fn is_moving(&self, var: VarId) -> bool {
        self.moving.contains(&var)
    }

    pub fn varies(&self, term: TermId) -> bool {
        self.search.code.terms[term].varies & self.search.loop_bits() != 0
    }

    pub fn target_of(&self, statement: StmtId) -> Option<String> {
        match self.search.source.function.statements[statement].kind {
            StmtKind::Assign { target, .. } => self.text(target, statement),
            StmtKind::Call { result, .. } => self.variable(result?),
            // The arms of a conditional that only decides what is stored make one store.
            StmtKind::If { .. } => {
                let function = self.search.source.function;
                let is_store = |it: &StmtId| matches!(function.statements[*it].kind, StmtKind::Assign { target, .. } if !matches!(function.expressions[target].kind, ExprKind::Var(_)));
                self.target_of(function.subtree(statement).rfind(is_store)?)
            }
            _ => None,
        }
    }

    pub fn sum(&self, value: &Linear) -> Option<String> {
        let code = self.search.code;
        let whole = value.as_term().or_else(|| self.nearby().map(|it| it.term).find(|&it| code.linear(it) == *value));
        if let Some(name) = whole.and_then(|it| self.term(it)) {
            return Some(name);
        }
        let mut parts = value.parts.clone();
        parts.sort_by_key(|it| it.1 < 0);
        let named = parts.iter().map(|&(term, factor)| Some((factor, self.term(term)?)));
        let mut text = String::new();
        for part in
            named.chain((value.constant != 0 || parts.is_empty()).then(|| Some((value.constant, String::new()))))
        {
            let (factor, name) = part?;
            text += [["", "-"], [" + ", " - "]][usize::from(!text.is_empty())][usize::from(factor < 0)];
            text += &match (factor.unsigned_abs(), name.is_empty()) {
                (size, true) => size.to_string(),
                (1, false) => name,
                (size, false) => format!("{size} * {name}"),
            };
        }
        Some(text)
    }

    /// A variable that holds the term, else an expression for it: in the match if there is one, else before it.
    pub fn term(&self, term: TermId) -> Option<String> {
        self.term_without(term, &|var| self.is_moving(var) && !self.varies(term))
            .or_else(|| self.term_without(term, &|_| false))
    }

    pub fn term_without(&self, term: TermId, is_avoided: &dyn Fn(VarId) -> bool) -> Option<String> {
        let (code, function) = (self.search.code, self.search.source.function);
        let home = match *code.op(term) {
            Op::State(state) => code.states[state].home,
            _ => term,
        };
        if let Op::Input(var) | Op::Address(var) | Op::Output(var) = *code.op(home)
            && let Some(name) = self.variable(var)
        {
            return Some(name);
        }
        let name = |(statement, seen): (StmtId, Seen)| match seen {
            Seen::Expression(expr) => match function.expressions[expr].kind {
                ExprKind::Var(var) if is_avoided(var) => None,
                _ => self.text(expr, statement),
            },
            Seen::Assigned { var, .. } | Seen::Merged(var) if !is_avoided(var) => self.variable(var),
            // New memory goes by the place that it is kept in.
            Seen::Action(_)
                if code.terms[term].fills == Some(Hole::Allocation)
                    && self.search.written().all(|it| it != statement) =>
            {
                self.target_of(statement)
            }
            _ => None,
        };
        if let Op::Int(value) = *code.op(term) {
            // Equal constants are one term, so a name is this one's only if the match has no other.
            let mut names = self.sightings(term).filter(|it| matches!(it.1, Seen::Expression(_))).filter_map(name);
            let Some(first) = names.next() else { return Some(self.unwritten(value)) };
            let is_only = names.all(|other| other == first) && first.parse::<i64>().is_err();
            return Some(if is_only { first } else { self.literal(value) });
        }
        let earlier = code.sightings_in(StmtId::new(0)..self.statements.last().map_or(StmtId::new(0), |&it| it + 1));
        let mut earlier = earlier.iter().rev().take(MAX_LOOK_BACK).filter(|it| it.term == term);
        // A variable that the match itself sets to one of its inputs is no name for that input.
        let is_carried = |var| self.search.states().any(|it| *code.op(code.states[it.1].home) == Op::Address(var));
        let is_result = |seen| matches!(seen, Seen::Assigned { var, .. } | Seen::Merged(var) if !self.varies(term) || is_carried(var));
        let names = self.sightings(term).filter_map(|it| name(it).map(|name| (is_result(it.1), name.len(), name)));
        names
            .min_by_key(|it| (it.0, it.1))
            .map(|it| it.2)
            .or_else(|| earlier.find_map(|it| name((it.statement, it.seen))))
    }

    fn literal(&self, value: i64) -> String {
        let is_character = self.search.pattern.header.characters && (32..127).contains(&value);
        if is_character { format!("{:?}", value as u8 as char) } else { value.to_string() }
    }

    /// A large power of two that the code does not have comes from a shift.
    fn unwritten(&self, value: i64) -> String {
        if value > 256 && value.count_ones() == 1 { format!("1 << {}", value.ilog2()) } else { self.literal(value) }
    }

    /// Whether a name occurs in the matched statements or close to them.
    pub fn is_written(&self, name: &str) -> bool {
        let (bytes, function) = (&self.search.source.file.bytes, self.search.source.function);
        let (statements, whole) = (&function.statements, function.span.range());
        self.statements.iter().map(|&it| statements[it].span.range()).any(|range| {
            let around = &bytes[range.start.saturating_sub(NEARBY).max(whole.start).min(range.start)
                ..whole.end.min(range.end + NEARBY).max(range.end)];
            around.split(|it| !it.is_ascii_alphanumeric() && *it != b'_').any(|it| it == name.as_bytes())
        })
    }

    /// Whether the matched loops move a pointer that is named in them.
    pub fn has_written_cursor(&self) -> bool {
        let mut moving = self.moving.iter().map(|&it| &self.search.source.function.variables[it]);
        moving.any(|it| it.ty.element().is_some() && !it.name.is_empty() && self.is_written(&it.name))
    }

    pub fn nearby(&self) -> impl Iterator<Item = &Sighting> {
        self.statements.iter().flat_map(|&it| self.search.code.sightings_in(it..it + 1))
    }

    fn sightings(&self, term: TermId) -> impl Iterator<Item = (StmtId, Seen)> {
        self.nearby().filter(move |it| it.term == term).map(|it| (it.statement, it.seen))
    }

    pub fn variable(&self, var: VarId) -> Option<String> {
        let name = &self.search.source.function.variables[var].name;
        (!name.is_empty()).then(|| name.to_string())
    }

    /// An expression as the user wrote it, unless it is of the normaliser's making.
    fn text(&self, id: ExprId, statement: StmtId) -> Option<String> {
        let (file, function) = (self.search.source.file, self.search.source.function);
        let expr = &function.expressions[id];
        if let ExprKind::Var(var) = expr.kind
            && let Some(name) = self.variable(var)
        {
            return Some(name);
        }
        // The parts of a macro all have the span of its use, which names only the whole.
        let is_larger_part = |outer: ExprId| {
            let is_arithmetic =
                matches!(function.expressions[outer].kind, ExprKind::Binary(op, ..) if !op.is_comparison());
            outer > id && function.expressions[outer].span == expr.span && is_arithmetic
        };
        let mut around = self.search.code.sightings_in(statement..statement + 1).iter();
        let is_target = matches!(function.statements[statement].kind, StmtKind::Assign { target, .. } if target == id);
        let is_part_of_macro = expr.kind.operands().next().is_some()
            && !is_target
            && around.any(|it| matches!(it.seen, Seen::Expression(outer) if is_larger_part(outer)));
        let passes_argument = self.passes_argument(statement);
        let statement = &function.statements[statement];
        // The arguments of a helper are its caller's own text.
        let is_argument = statement.span.contains(expr.span) && passes_argument;
        let is_whole = file.text(statement.span).trim_end_matches(';') == file.text(expr.span)
            && matches!(statement.kind, StmtKind::Assign { .. });
        if is_part_of_macro || is_whole || expr.span == statement.span || (statement.inlined && !is_argument) {
            return self.spelled_out(id).filter(|_| !statement.inlined);
        } else if expr.span.range().len() > 4 * MAX_LENGTH {
            return None;
        }
        let text = file.text(expr.span).split_whitespace().collect::<Vec<_>>().join(" ");
        let count = |bracket| text.matches(bracket).count();
        // The 1 of `i++` has the span of the `i`, and a constant in a macro that of the whole use.
        let is_one_token = text.ends_with('\'')
            || text.trim_start_matches('-').chars().all(|it| it.is_alphanumeric() || "_.".contains(it));
        match expr.kind {
            ExprKind::Int(_) | ExprKind::Float(_)
                if !is_one_token || function.variables.iter().any(|it| it.name == text) =>
            {
                Some(function.expression_text(id))
            }
            // A temporary stands for a call, or for what some other expression had before it took effect.
            ExprKind::Var(_) if !text.ends_with(')') => None,
            // The total of a recursion that has become a loop has the span of the statements that returned it.
            _ if text.starts_with("return ") => None,
            _ => (count('(') == count(')') && count('[') == count(']')).then_some(text),
        }
    }

    fn passes_argument(&self, statement: StmtId) -> bool {
        let calls = &self.search.source.function.helper_calls;
        let next = calls.get(calls.partition_point(|it| it.entry < statement));
        next.is_some_and(|call| call.entry < statement + call.parameters.len())
    }

    /// An element that a macro picks out of its arguments, as `a[i]` in `SWAP(a, i, j)`.
    fn spelled_out(&self, id: ExprId) -> Option<String> {
        let (file, function) = (self.search.source.file, self.search.source.function);
        let mut is_plain = matches!(function.expressions[id].kind, ExprKind::Deref(_));
        function.walk(id, &mut |_, expr| {
            is_plain &= match expr.kind {
                ExprKind::Var(var) => file.bytes[expr.span.range()] == *function.variables[var].name.as_bytes(),
                ExprKind::Cast(_) | ExprKind::Unknown | ExprKind::SizeOf(_) => false,
                _ => true,
            }
        });
        is_plain.then(|| function.expression_text(id))
    }
}
