//! Names the code that plays each role of a match.

use plansight_model::Name;
use plansight_model::hole::Hole;
use plansight_model::normal::{ExprKind, StmtId, StmtKind, VarId};
use plansight_model::plan::{EACH, INPUT};
use plansight_model::values::{Kind, Linear, Op, Seen, StateId, TermId};

use crate::names::{MAX_LENGTH, Namer};
use crate::pattern::Part;
use crate::search::{Binding, Search};

impl Search<'_> {
    /// In the order in which the plan declares them.
    pub fn roles(&self, statements: &[StmtId]) -> Vec<(Name, String)> {
        let (namer, pattern) = (Namer::new(self, statements), self.pattern);
        let is_role =
            |var, name: &str| pattern.tells(name) || (name.len() > 1 && pattern.function.parameters.contains(&var));
        let variables = pattern.function.variables.iter_enumerated().filter(|(var, it)| is_role(*var, &it.name));
        let named = variables.filter_map(|(var, it)| Some((it.name.clone(), namer.role(var)?)));
        // A bound is the distance from the start, which says nothing where the loop counts the other way.
        let is_idle = |code: &str| code == "0" || code.starts_with('-') || code.len() > MAX_LENGTH;
        let shown = named.filter(|(role, code)| pattern.tells(role) || !is_idle(code));
        let mut roles: Vec<_> = shown.map(|(role, code)| (role, shortened(code))).collect();
        roles.extend(self.bindings.iter().filter_map(|binding| match binding {
            Binding::Field(own, name) if pattern.tells(own) => Some((own.clone(), name.to_string())),
            Binding::Callee(hole, name) if pattern.tells(pattern.hole_name(*hole)) => {
                Some((pattern.hole_name(*hole).into(), self.as_written(name).trim_start_matches('*').into()))
            }
            _ => None,
        }));
        roles.dedup_by(|a, b| a.0 == b.0);
        roles
    }

    /// A function that a macro calls goes by the macro's name.
    fn as_written<'n>(&'n self, callee: &'n str) -> &'n str {
        let (file, function) = (self.source.file, self.source.function);
        let callee = if callee == Op::RECURSION { &function.name } else { callee };
        let span_of = |statement: StmtId| match function.statements[statement].kind {
            StmtKind::Call { callee: it, .. } => {
                (function.callee_name(it)? == callee).then_some(function.expressions[it].span)
            }
            _ => {
                let calls = &function.helper_calls;
                let call = &calls[calls.binary_search_by_key(&statement, |it| it.entry).ok()?];
                (call.name == callee).then_some(call.span)
            }
        };
        let span = self.actions().find_map(|it| span_of(self.code.actions[it.1].statement));
        let written = span.and_then(|it| first_name(str::from_utf8(&file.bytes[it.range()]).ok()?));
        written.unwrap_or(callee)
    }

    /// Whether a reader of the matched lines could find in them what the sentence speaks of. What a macro does with its
    /// own variables is no plan of the code that uses it.
    pub fn can_be_told(&self, roles: &[(Name, String)], statements: &[StmtId]) -> bool {
        let (namer, pattern) = (Namer::new(self, statements), self.pattern);
        let code_for = |role: &str| roles.iter().find(|it| it.0 == role).map(|it| it.1.trim_start_matches(EACH));
        let is_written =
            |role: &str| code_for(role).is_some_and(|it| first_name(it).is_none_or(|it| namer.is_written(it)));
        if self.loops().next().is_none() {
            let is_repeated = |role| pattern.told().any(|other| other != role && code_for(other) == code_for(role));
            return pattern.lands() || pattern.told().all(|role| is_written(role) && !is_repeated(role));
        }
        // A particular plan says something even where its data has no name, or is all inside one macro.
        let spans = || statements.iter().map(|&it| self.source.function.statements[it].span);
        let is_one_macro = spans().all(|span| spans().next().is_some_and(|first| first.contains(span)));
        let is_result = |role: &str| {
            let is_home =
                |it| matches!(*self.plan.op(it), Op::Address(var) if pattern.function.variables[var].name == role);
            self.plan.states.iter().any(|it| is_home(it.home) && !it.steers)
        };
        let is_stored = |role: &str| {
            self.plan
                .actions
                .iter()
                .any(|it| pattern.is_role(it.value) && pattern.parameter(it.value).is_some_and(|it| it.name == role))
        };
        // A cursor goes by what it points into, which may have been named long before.
        let is_cursor = |role: &str| {
            pattern.function.variables.iter().any(|it| it.name == role && it.ty.element().is_some())
                && namer.has_written_cursor()
        };
        pattern.told().all(|role| match code_for(role) {
            Some(_) => is_one_macro || !is_result(role) || is_written(role) || is_cursor(role),
            None => !is_stored(role) && (is_result(role) || !(is_one_macro || pattern.is_general)),
        })
    }
}

impl Namer<'_, '_> {
    fn role(&self, var: VarId) -> Option<String> {
        let (search, plan) = (self.search, self.search.plan);
        let variable = &search.pattern.function.variables[var];
        let is_home = |home: TermId| matches!(*plan.op(home), Op::Address(it) | Op::Input(it) if it == var);
        let state = search.states().find(|it| is_home(plan.states[it.0].home));
        if let Some(name) = state.and_then(|it| self.carried(it.1)) {
            return Some(name);
        }
        let is_own = |term: TermId| search.pattern.parameter(term).is_some_and(|it| std::ptr::eq(it, variable));
        if search.pattern.function.parameters.contains(&var) {
            return search.bindings.iter().find_map(|binding| match binding {
                &Binding::Write(place, statement, _) if is_own(place) => Some(self.target_of(statement)),
                Binding::Term(term, value) if is_own(*term) => Some(match search.pattern.parts[*term] {
                    Part::Item(..) if *plan.op(*term) == Op::Sum => self.record(value),
                    Part::Item(..) => self.item(value),
                    _ if variable.ty.element().is_some()
                        && value.parts.is_empty()
                        && !search.pattern.tells(&variable.name) =>
                    {
                        None
                    }
                    _ if variable.ty.element().is_some() => self.base(value),
                    _ => self.sum(value),
                }),
                _ => None,
            })?;
        }
        // Any other local is named after whatever holds the same value.
        let mut assigned = plan
            .sightings
            .iter()
            .filter(|it| matches!(it.seen, Seen::Assigned { var: it, .. } | Seen::Merged(it) if it == var));
        assigned.rfind(|it| search.bound(it.term).is_some()).and_then(|it| self.sum(search.bound(it.term)?))
    }

    /// The variable or place that holds a state.
    fn carried(&self, id: StateId) -> Option<String> {
        let state = &self.search.code.states[id];
        self.term(state.term).or_else(|| self.target_of(*state.writes.last()?))
    }

    /// A record that a field of an item points to is not that item.
    fn record(&self, address: &Linear) -> Option<String> {
        let code = self.search.code;
        let is_field = |&it: &TermId| code.inside(it, &Op::Load).is_some_and(|it| matches!(code.op(it), Op::Field(_)));
        address.as_term().filter(is_field).and_then(|it| self.term(it)).map(each).or_else(|| self.item(address))
    }

    /// An item is bound to an element, or to the address of one.
    fn item(&self, value: &Linear) -> Option<String> {
        let is_element = |&it: &TermId| matches!(self.search.code.op(it), Op::Load | Op::Call { .. } | Op::Output(_));
        match value.as_term().filter(is_element) {
            Some(element) => self.sequence(element),
            None => self.array(value).or_else(|| self.sum(value).map(each)).or_else(|| {
                let embedded = value.as_term().filter(|&it| matches!(self.search.code.op(it), Op::Field(_)))?;
                self.item(&self.search.code.linear(self.search.code.operands(embedded)[0]))
            }),
        }
    }

    /// An array by its name, input as such, a container by the argument that its items are fetched from, and anything
    /// else by the expression for one item.
    fn sequence(&self, element: TermId) -> Option<String> {
        let code = self.search.code;
        let operands = code.operands(element);
        let whole = match code.op(element) {
            Op::Load if matches!(code.op(operands[0]), Op::Field(_)) => {
                let record = code.operands(operands[0])[0];
                let is_in_table =
                    *code.op(record) == Op::Sum && code.operands(record).iter().any(|&it| !self.varies(it));
                return match self.key_of(record).filter(|_| is_in_table) {
                    Some(key) => self.sequence(key),
                    None => self.field_or_record(element),
                };
            }
            Op::Load => match self.key_of(operands[0]) {
                Some(key) => return self.sequence(key),
                None => self.array(&code.linear(operands[0])),
            },
            Op::Call { .. } if code.terms[element].fills == Some(Hole::Read) => Some(INPUT.into()),
            Op::Output(_) if code.terms[operands[0]].fills == Some(Hole::Read) => Some(INPUT.into()),
            Op::Call { serial: 0, .. } => operands.first().and_then(|&it| self.item(&code.linear(it))),
            Op::Call { .. } => {
                let is_container =
                    |&&it: &&TermId| !self.varies(it) && !matches!(code.op(it), Op::Int(_) | Op::Symbol(_));
                let containers: Vec<_> = operands.iter().filter(is_container).collect();
                if let [&only] = *containers { self.term(only) } else { None }
            }
            _ => None,
        };
        whole.or_else(|| self.term(element).map(each))
    }

    /// A test or function of `table[items[i]]` is one of `items[i]`.
    fn key_of(&self, address: TermId) -> Option<TermId> {
        let (code, plan) = (self.search.code, self.search.plan);
        let takes_item = |it| plan.hole(it) == Some(Hole::Value) && !plan.operands(it).is_empty();
        let mut key = None;
        code.walk([address], |it| {
            key = key.or(Some(it).filter(|&it| *code.op(it) == Op::Load && self.varies(it)));
            key.is_none() && self.varies(it)
        });
        key.filter(|_| plan.terms.indices().any(takes_item))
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
            self.varies(it)
        });
        let whole = || self.item(&code.linear(record));
        let is_tested =
            plan.terms.indices().filter_map(|it| plan.as_test_hole(it)).any(|it| !plan.operands(it).is_empty());
        // What is added up is the field itself, whatever else is tested.
        let is_summed = self.search.terms().filter(|it| it.1.as_term() == Some(field)).any(|(own, _)| {
            plan.hole(own).is_none() && plan.terms.iter().any(|it| it.op == Op::Sum && it.operands.contains(&own))
        });
        let is_about_record =
            (has_other || is_tested) && self.search.pattern.is_general && !is_disposed_of && !is_summed;
        let name = is_about_record.then(whole).flatten();
        name.or_else(|| self.term(field).map(each)).or_else(whole)
    }

    /// The array that a moving address stays in. What is reached by links, calls or look-ups is in none.
    fn array(&self, address: &Linear) -> Option<String> {
        let (code, start) = (self.search.code, self.pointer_in(address)?);
        let steps = |id: StateId| code.states[id].updates.iter().all(|it| *code.op(it.value) == Op::Sum);
        let is_looked_up = address.terms().any(|it| *code.op(it) == Op::Load && self.varies(it));
        (!is_looked_up && (!self.varies(start) || matches!(*code.op(start), Op::State(id) if steps(id))))
            .then(|| self.base(address))?
    }

    fn pointer_in(&self, address: &Linear) -> Option<TermId> {
        let code = self.search.code;
        let is_pointer = |&it: &TermId| code.terms[it].kind == Kind::Pointer;
        let summands = || address.parts.iter().filter(|it| it.1 == 1).map(|it| it.0);
        let is_fixed = |&it: &TermId| {
            !self.varies(it)
                && code.terms[it].kind == Kind::Unknown
                && !matches!(code.op(it), Op::Count(_) | Op::Product)
        };
        let cursors = || self.search.states().map(|it| code.states[it.1].term).filter(|_| address.parts.is_empty());
        // A name in capitals that has no declaration is a constant from a header.
        let is_constant = |&it: &TermId| match *code.op(it) {
            Op::Input(var) => self.variable(var).is_some_and(|it| !it.contains(char::is_lowercase)),
            ref op => matches!(op, Op::Symbol(_)),
        };
        summands()
            .find(is_pointer)
            .or_else(|| summands().filter(is_fixed).min_by_key(is_constant))
            .or_else(|| cursors().find(is_pointer))
    }

    /// What an address points into: as the matched statements call it, else by where the pointer that walks it starts,
    /// else by that pointer.
    fn base(&self, address: &Linear) -> Option<String> {
        let (code, function) = (self.search.code, self.search.source.function);
        let base = self.pointer_in(address)?;
        let offset = |term| code.linear(term).plus(address, -1);
        let pointers = self.nearby().filter_map(|it| match it.seen {
            Seen::Expression(expr) => match function.expressions[expr].kind {
                ExprKind::Var(var)
                    if function.variables[var].ty.element().is_some() && code.linear(it.term).factor_of(base) == 1 =>
                {
                    let offset = offset(it.term);
                    let distance = offset.terms().filter(|&it| !matches!(code.op(it), Op::Count(_))).count();
                    let rank = (distance, self.is_moving(var), offset.parts.len(), offset.constant.unsigned_abs());
                    Some((rank, self.variable(var)?))
                }
                _ => None,
            },
            _ => None,
        });
        match pointers.min_by_key(|it| it.0) {
            Some(((_, false, ..), name)) => Some(name),
            walker => self
                .source_of(base)
                .or(walker.map(|it| it.1))
                .or_else(|| self.term(base))
                .or_else(|| self.carried(self.search.states().find(|it| code.states[it.1].init == base)?.1)),
        }
    }

    /// A name for a fixed pointer other than that of a variable which starts from it. Where a macro takes it from a
    /// field, it goes by the record that the macro was given.
    fn source_of(&self, pointer: TermId) -> Option<String> {
        let code = self.search.code;
        let holder = |&it: &TermId| {
            let field = code.inside(it, &Op::Load)?;
            matches!(code.op(field), Op::Field(name) if !self.is_written(name)).then(|| code.operands(field)[0])
        };
        let is_node = self.search.plan.terms.iter().any(|it| matches!(it.op, Op::Field(_)));
        let is_data = |it: &TermId| !self.varies(*it) && !matches!(code.op(*it), Op::Call { .. });
        let is_plain = |name: &str| name.len() <= MAX_LENGTH && !["++", "--", "("].iter().any(|it| name.contains(it));
        let mut ways = [Some(pointer), holder(&pointer).filter(|_| is_node)].into_iter().flatten().filter(is_data);
        ways.find_map(|it| self.term_without(it, &|var| self.is_moving(var)).filter(|it| is_plain(it)))
    }
}

fn each(item: String) -> String {
    format!("{EACH}{item}")
}

fn first_name(code: &str) -> Option<&str> {
    let mut words = code.split(|it: char| !it.is_ascii_alphanumeric() && it != '_');
    words.find(|it| it.starts_with(|first: char| !first.is_ascii_digit()))
}

fn shortened(mut code: String) -> String {
    if let Some((cut, _)) = code.char_indices().nth(MAX_LENGTH) {
        code.replace_range(cut.., "...");
    }
    code
}
