//! Names the code that plays each role of a match.

use plansight_model::Name;
use plansight_model::hole::Hole;
use plansight_model::normal::{ExprId, ExprKind, StmtId, StmtKind, VarId};
use plansight_model::plan::INPUT;
use plansight_model::values::{Kind, Linear, Op, Seen, Sighting, TermId};

use crate::pattern::Part;
use crate::search::{Binding, Search};

/// Longer code makes a sentence harder to read than the role's own name does.
const MAX_LENGTH: usize = 48;

/// How many sightings before a match are searched for a name.
const MAX_LOOK_BACK: usize = 2000;

impl Search<'_> {
    /// In the order in which the plan declares them.
    pub fn roles(&self, statements: &[StmtId]) -> Vec<(Name, String)> {
        let namer = Namer { search: self, statements };
        let variables = self.pattern.function.variables.iter_enumerated().filter(|(_, it)| it.name.len() > 1);
        let named = variables.filter_map(|(var, it)| Some((it.name.clone(), namer.role(var)?)));
        // A bound is the distance from the start, which says nothing where the loop counts the other way.
        let is_idle_bound = |role: &Name, code: &str| {
            (code == "0" || code.starts_with('-')) && !self.pattern.sentence.contains(&format!("{{{role}}}"))
        };
        let mut roles: Vec<_> =
            named.filter(|(role, code)| code.len() <= MAX_LENGTH && !is_idle_bound(role, code)).collect();
        roles.extend(self.bindings.iter().filter_map(|binding| match binding {
            Binding::Field(own, name) if self.pattern.sentence.contains(&format!("{{{own}}}")) => {
                Some((own.clone(), name.to_string()))
            }
            Binding::Callee(hole, name) => {
                Some((self.pattern.hole_name(*hole).into(), name.trim_start_matches('*').into()))
            }
            _ => None,
        }));
        roles.dedup_by(|a, b| a.0 == b.0);
        roles
    }
}

struct Namer<'s, 'a> {
    search: &'s Search<'a>,
    statements: &'s [StmtId],
}

impl Namer<'_, '_> {
    fn role(&self, var: VarId) -> Option<String> {
        let (search, plan) = (self.search, self.search.plan);
        let variable = &search.pattern.function.variables[var];
        let is_home = |home: TermId| matches!(*plan.op(home), Op::Address(it) | Op::Input(it) if it == var);
        let state = search.states().filter(|it| is_home(plan.states[it.0].home)).map(|it| it.1).next();
        let is_parameter = search.pattern.function.parameters.contains(&var);
        let is_own = |term: TermId| search.pattern.parameter(term).is_some_and(|it| std::ptr::eq(it, variable));
        let bound = search.bindings.iter().find_map(|binding| match binding {
            &Binding::Write(place, statement, _) if is_own(place) => Some(self.target_of(statement)),
            Binding::Term(term, value) if is_own(*term) => Some(match search.pattern.parts[*term] {
                Part::Item(..) => self.item(value),
                _ if variable.ty.element().is_some() => self.base(value),
                _ => self.sum(value),
            }),
            _ => None,
        });
        if is_parameter {
            // What a parameter starts from names it only if that is a name: `list`, but not `0`.
            let is_name = |it: &String| it.starts_with(|it: char| it.is_alphabetic() || it == '*') && !it.contains(' ');
            let carried = || self.term(search.code.states[state?].term);
            let given = bound.flatten();
            return given.clone().filter(is_name).or_else(carried).or(given);
        }
        if let Some(state) = state {
            return self.term(search.code.states[state].term);
        }
        // Any other local is named after whatever holds the same value.
        let mut assigned = plan
            .sightings
            .iter()
            .filter(|it| matches!(it.seen, Seen::Assigned { var: it, .. } | Seen::Merged(it) if it == var));
        assigned.rfind(|it| search.bound(it.term).is_some()).and_then(|it| self.sum(search.bound(it.term)?))
    }

    fn target_of(&self, statement: StmtId) -> Option<String> {
        match self.search.source.function.statements[statement].kind {
            StmtKind::Assign { target, .. } => self.text(target, statement),
            StmtKind::Call { result, .. } => self.variable(result?),
            _ => None,
        }
    }

    /// An item is bound to an element, or to the address of one.
    fn item(&self, value: &Linear) -> Option<String> {
        let is_element = |&it: &TermId| matches!(self.search.code.op(it), Op::Load | Op::Call { .. } | Op::Output(_));
        match value.as_term().filter(is_element) {
            Some(element) => self.sequence(element),
            None => self.base(value).or_else(|| self.sum(value)),
        }
    }

    /// An array by its name, input as such, a container by the argument that its items are fetched from, and anything
    /// else by the expression for one item.
    fn sequence(&self, element: TermId) -> Option<String> {
        let (code, bits) = (self.search.code, self.search.loop_bits());
        match code.op(element) {
            Op::Load if matches!(code.op(code.operands(element)[0]), Op::Field(_)) => self.field_or_record(element),
            Op::Load => self.base(&code.linear(code.operands(element)[0])).or_else(|| self.term(element)),
            Op::Call { .. } if code.terms[element].fills == Some(Hole::Read) => Some(INPUT.into()),
            _ => {
                let operands =
                    code.operands(element).iter().filter(|&&it| !matches!(code.op(it), Op::Int(_) | Op::Symbol(_)));
                let source = *operands.min_by_key(|&&it| match code.op(it) {
                    Op::Load | Op::Call { .. } if code.terms[it].varies & bits != 0 => 0,
                    _ => 1 + usize::from(code.terms[it].varies & bits != 0),
                })?;
                match code.op(source) {
                    Op::Call { .. } | Op::Output(_) | Op::Load if code.terms[source].varies & bits != 0 => {
                        self.sequence(source)
                    }
                    _ => self.term(source),
                }
            }
        }
    }

    /// A hole that takes in several fields of a record is about the record, and not the one that it was matched by.
    fn field_or_record(&self, field: TermId) -> Option<String> {
        let (code, plan) = (self.search.code, self.search.plan);
        let record_of = |mut term: TermId| loop {
            let address = code.inside(term, &Op::Load).unwrap_or(term);
            match code.op(address) {
                Op::Field(_) => term = code.operands(address)[0],
                _ => break term,
            }
        };
        let record = record_of(field);
        let is_other_field = |it: TermId| {
            *code.op(it) == Op::Load
                && record_of(it) == record
                && !code.contains(field, it)
                && !code.contains(it, field)
        };
        let fillings = self.search.terms().filter(|it| plan.hole(it.0).is_some()).flat_map(|it| it.1.terms());
        let tests = self.search.loops().flat_map(|it| &code.loops[it.1].exits).map(|it| it.condition);
        let is_disposed_of = plan.terms.indices().any(|it| matches!(plan.hole(it), Some(Hole::Release | Hole::Print)));
        let mut has_other = false;
        code.walk(fillings.chain(tests), |it| {
            has_other |= is_other_field(it);
            code.terms[it].varies & self.search.loop_bits() != 0
        });
        let whole = || self.item(&code.linear(record));
        let name = (has_other && self.search.pattern.is_general && !is_disposed_of).then(whole).flatten();
        name.or_else(|| self.term(field)).or_else(whole)
    }

    /// The array that an address points into, or the pointer that walks it, as the matched statements call it.
    fn base(&self, address: &Linear) -> Option<String> {
        let (code, function) = (self.search.code, self.search.source.function);
        let is_pointer = |&it: &TermId| code.terms[it].kind == Kind::Pointer;
        let summands = || address.parts.iter().filter(|it| it.1 == 1).map(|it| it.0);
        let is_fixed = |&it: &TermId| {
            code.terms[it].varies & self.search.loop_bits() == 0
                && code.terms[it].kind == Kind::Unknown
                && !matches!(code.op(it), Op::Count(_) | Op::Product)
        };
        let cursors = || self.search.states().map(|it| code.states[it.1].term).filter(|_| address.parts.is_empty());
        let base =
            summands().find(is_pointer).or_else(|| summands().find(is_fixed)).or_else(|| cursors().find(is_pointer))?;
        let offset = |term| code.linear(term).plus(address, -1);
        let pointers = self.nearby().filter_map(|it| match it.seen {
            Seen::Expression(expr) => match function.expressions[expr].kind {
                ExprKind::Var(var)
                    if function.variables[var].ty.element().is_some() && code.linear(it.term).factor_of(base) == 1 =>
                {
                    let offset = offset(it.term);
                    let distance = offset.terms().filter(|&it| !matches!(code.op(it), Op::Count(_))).count();
                    Some(((distance, offset.parts.len(), offset.constant.unsigned_abs()), self.variable(var)?))
                }
                _ => None,
            },
            _ => None,
        });
        pointers.min_by_key(|it| it.0).map(|it| it.1).or_else(|| self.term(base))
    }

    fn sum(&self, value: &Linear) -> Option<String> {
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
    fn term(&self, term: TermId) -> Option<String> {
        let code = self.search.code;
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
            Seen::Expression(expr) => self.text(expr, statement),
            Seen::Assigned { var, .. } | Seen::Merged(var) => self.variable(var),
            _ => None,
        };
        if let Op::Int(value) = *code.op(term) {
            // Equal constants are one term, so a name is this one's only if the match has no other.
            let mut names = self.sightings(term).filter(|it| matches!(it.1, Seen::Expression(_))).filter_map(name);
            let only = names.next().filter(|first| names.all(|other| other == *first) && first.parse::<i64>().is_err());
            let is_character = self.search.pattern.header.characters && (32..127).contains(&value);
            return only
                .or_else(|| Some(if is_character { format!("{:?}", value as u8 as char) } else { value.to_string() }));
        }
        let earlier = code.sightings_in(StmtId::new(0)..self.statements.last().map_or(StmtId::new(0), |&it| it + 1));
        let mut earlier = earlier.iter().rev().take(MAX_LOOK_BACK).filter(|it| it.term == term);
        self.sightings(term)
            .filter_map(name)
            .min_by_key(String::len)
            .or_else(|| earlier.find_map(|it| name((it.statement, it.seen))))
    }

    fn nearby(&self) -> impl Iterator<Item = &Sighting> {
        self.statements.iter().flat_map(|&it| self.search.code.sightings_in(it..it + 1))
    }

    fn sightings(&self, term: TermId) -> impl Iterator<Item = (StmtId, Seen)> {
        self.nearby().filter(move |it| it.term == term).map(|it| (it.statement, it.seen))
    }

    fn variable(&self, var: VarId) -> Option<String> {
        let name = &self.search.source.function.variables[var].name;
        (!name.is_empty()).then(|| name.to_string())
    }

    /// An expression as the user wrote it, unless it is of the normaliser's making.
    fn text(&self, id: ExprId, statement: StmtId) -> Option<String> {
        let (file, function) = (self.search.source.file, self.search.source.function);
        let expr = &function.expressions[id];
        if let ExprKind::Var(var) = expr.kind {
            return self.variable(var);
        }
        // The parts of a macro all have the span of its use, which names only the whole.
        let is_larger_part = |outer: ExprId| {
            let is_arithmetic =
                matches!(function.expressions[outer].kind, ExprKind::Binary(op, ..) if !op.is_comparison());
            outer > id && function.expressions[outer].span == expr.span && is_arithmetic
        };
        let mut around = self.search.code.sightings_in(statement..statement + 1).iter();
        let is_part_of_macro = expr.kind.operands().next().is_some()
            && around.any(|it| matches!(it.seen, Seen::Expression(outer) if is_larger_part(outer)));
        let statement = &function.statements[statement];
        if is_part_of_macro
            || statement.inlined
            || expr.span == statement.span
            || expr.span.range().len() > 4 * MAX_LENGTH
        {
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
            _ => (count('(') == count(')') && count('[') == count(']')).then_some(text),
        }
    }
}
