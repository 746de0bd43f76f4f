//! Mutants: small changes to a function's text, of the kinds that undo common slips.
//!
//! They are chosen by scope and type, so that nearly all of them compile.

mod additions;
mod branches;
mod constants;
mod expressions;
mod globals;
mod lookouts;
mod palette;
mod strings;
mod tokens;

use plansight_model::Name;
use plansight_model::operator::BinaryOp;
use plansight_model::source::{SourceFile, Span};
use plansight_model::syntax::{ExprId, ExprKind, Function, StmtId, StmtKind, Storage, VarId};

use crate::text::one_line;
pub use constants::of_constant;
pub use expressions::is_number;
pub use globals::Subject;
pub use lookouts::{Fork, Lookout, Term};
use palette::Palette;
pub use palette::is_constant;

/// Each mutant is a copy of its host, so their size grows with the square of the host's.
const MAX_HOST_BYTES: usize = 1000;
const MAX_MUTANTS_OF_A_HOST: usize = 100;
const OUT_OF_A_LOOP: &[&str] = &["break;", "continue;"];

/// What a mutant changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change {
    Operator,
    Constant,
    Variable,
    /// A string or a format.
    Text,
    /// A variable that is declared with no value is given one.
    Start,
    /// A value is moved by one, scaled, or converted.
    Value,
    /// An operand is left out.
    Operand,
    /// A condition is made always true, always false, or its opposite.
    Outcome,
    /// A statement is left out.
    Removal,
    /// A jump is put in.
    Jump,
    /// An assignment, a call or a line break is put in.
    Addition,
    /// A condition gets one more operand, or a result is checked.
    Guard,
}

/// New text for a span of a file.
#[derive(Clone, Debug)]
pub struct Mutant {
    pub change: Change,
    /// Empty for a place to insert the text.
    pub span: Span,
    pub text: String,
}

/// A whole statement or expression, which a mutant can stand in for.
#[derive(Clone, Debug)]
pub struct Host {
    pub statement: StmtId,
    pub span: Span,
    pub role: Role,
    pub mutants: Vec<Mutant>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Role {
    /// A simple statement or, with an empty span, the place before any statement.
    Statement,
    /// The place after a statement of a block.
    Sequel,
    /// An expression whose value is not used: a clause of a `for`.
    Effect,
    /// The initial value of this variable.
    Initialiser(Name),
    /// A pure one can be evaluated again, and in any variation, with no effect and little risk of a crash.
    Condition { is_pure: bool },
}

impl Host {
    /// The host on one line, as it is or with one of its mutants.
    pub fn text(&self, file: &SourceFile, mutant: Option<&Mutant>) -> Option<String> {
        let Some(Mutant { span, text, .. }) = mutant else { return one_line(&file.bytes[self.span.range()]) };
        let before = file.bytes.get(self.span.start as usize..span.start as usize)?;
        let after = file.bytes.get(span.end as usize..self.span.end as usize)?;
        // Spaces keep `a - 1` from becoming `a --1`.
        one_line(&[before, b" ", text.as_bytes(), b" ", after].concat())
    }
}

impl Subject<'_> {
    /// The mutants of the statements that are wanted, by host and in source order, and what can be watched at each.
    pub fn mutants(&self, function: &Function, is_wanted: impl Fn(StmtId) -> bool) -> (Vec<Host>, Vec<Lookout>) {
        let file = &self.unit.file;
        let function = &*branches::narrowed(file, function);
        let (palette, ways_out) = (Palette::new(self, function), additions::ways_out(self, function));
        let mut finder = Finder { file, function, is_wanted: &is_wanted, palette, ways_out, hosts: Vec::new() };
        finder.visit(function.body, &[]);
        let wanted = function.statements.indices().filter(|&id| is_wanted(id));
        let lookouts = wanted.map(|id| finder.palette.lookout(id)).collect();
        (finder.hosts, lookouts)
    }

    /// What can be watched at some statements.
    pub fn lookouts(&self, function: &Function, statements: impl Iterator<Item = StmtId>) -> Vec<Lookout> {
        let function = &*branches::narrowed(&self.unit.file, function);
        let palette = Palette::new(self, function);
        statements.map(|id| palette.lookout(id)).collect()
    }

    /// The statements with which a function could return early, the likeliest first.
    pub fn returns(&self, function: &Function) -> Vec<String> {
        additions::ways_out(self, function)
            .into_iter()
            .map(|(text, _)| text)
            .filter(|it| it.starts_with("return"))
            .collect()
    }
}

struct Finder<'a> {
    file: &'a SourceFile,
    function: &'a Function,
    is_wanted: &'a dyn Fn(StmtId) -> bool,
    palette: Palette<'a>,
    ways_out: Vec<(String, u32)>,
    hosts: Vec<Host>,
}

impl Finder<'_> {
    /// `exits` are the jumps that the loops and switches around it allow.
    fn visit(&mut self, id: StmtId, exits: &[&str]) {
        let statements = &self.function.statements;
        let span = statements[id].span;
        let removal = || vec![Mutant { change: Change::Removal, span, text: String::new() }];
        match statements[id].kind {
            StmtKind::Empty | StmtKind::Opaque(_) => {}
            StmtKind::Expr(it) => self.add(id, span, Role::Statement, |all| {
                removal().into_iter().chain(all.checked(it, span)).chain(all.of_effect(it)).collect()
            }),
            StmtKind::Return(Some(value)) => self.add(id, span, Role::Statement, |all| all.of_value(value)),
            StmtKind::Goto(_) | StmtKind::Break | StmtKind::Continue | StmtKind::Return(None) => {
                self.add(id, span, Role::Statement, |_| removal());
            }
            StmtKind::Declare(ref declared) => self.add_initialisers(id, declared),
            StmtKind::Block(ref items) => {
                for &item in items {
                    self.add_before(item, exits);
                    self.visit(item, exits);
                    self.add_after(item, items.last() == Some(&item), exits);
                }
            }
            StmtKind::Case { body, .. } | StmtKind::Label { body, .. } => {
                self.add_before(body, exits);
                self.visit(body, exits);
            }
            StmtKind::Switch { body, .. } => self.visit(body, &OUT_OF_A_LOOP[..exits.len().max(1)]),
            StmtKind::MacroLoop { body, .. } => self.visit(body, OUT_OF_A_LOOP),
            StmtKind::If { condition, then, otherwise } => {
                self.add_condition(id, condition);
                [then].into_iter().chain(otherwise).for_each(|branch| self.visit(branch, exits));
            }
            StmtKind::While { condition, body } | StmtKind::DoWhile { body, condition } => {
                self.add_condition(id, condition);
                self.visit(body, OUT_OF_A_LOOP);
            }
            StmtKind::For { init, condition, step, body } => {
                match init.map(|init| &statements[init].kind) {
                    Some(&StmtKind::Expr(start)) => self.add_clause(id, start),
                    Some(StmtKind::Declare(declared)) => self.add_initialisers(id, declared),
                    _ => {}
                }
                step.into_iter().for_each(|step| self.add_clause(id, step));
                condition.into_iter().for_each(|condition| self.add_condition(id, condition));
                self.visit(body, OUT_OF_A_LOOP);
            }
        }
    }

    fn add_initialisers(&mut self, statement: StmtId, declared: &[(VarId, Option<ExprId>)]) {
        let Function { expressions, variables, .. } = self.function;
        for (variable, value) in declared.iter().filter_map(|&(var, value)| Some((&variables[var], value?))) {
            let is_number = variable.ty.is_integer() || variable.ty.is_float();
            let is_list = matches!(expressions[value].kind, ExprKind::List(_));
            if variable.storage == Storage::Local && is_number && !is_list {
                let role = Role::Initialiser(variable.name.clone());
                self.add(statement, expressions[value].span, role, |all| all.of_value(value));
            }
        }
    }

    fn add_clause(&mut self, statement: StmtId, clause: ExprId) {
        self.add(statement, self.function.expressions[clause].span, Role::Effect, |all| all.of_effect(clause));
    }

    fn add_condition(&mut self, statement: StmtId, condition: ExprId) {
        let (span, is_pure) = (self.function.expressions[condition].span, is_pure(self.function, condition));
        self.add(statement, span, Role::Condition { is_pure }, |all| all.of_condition(condition));
        self.add(statement, span, Role::Condition { is_pure: false }, |all| {
            all.guards(condition, all.calls_for(condition))
        });
    }

    /// Code that is missing shows as an insertion that helps.
    fn add_before(&mut self, statement: StmtId, exits: &[&str]) {
        let next = &self.function.statements[statement];
        let place = Span { end: next.span.start, ..next.span };
        let jumps = match next.kind {
            StmtKind::Declare(_) | StmtKind::DoWhile { .. } => return,
            StmtKind::Return(_) | StmtKind::Break | StmtKind::Continue | StmtKind::Goto(_) => Vec::new(),
            _ => self.jumps(place, exits),
        };
        self.add(statement, place, Role::Statement, |all| all.additions(place, jumps));
    }

    fn add_after(&mut self, statement: StmtId, is_last: bool, exits: &[&str]) {
        let before = &self.function.statements[statement];
        let place = Span { start: before.span.end, ..before.span };
        match &before.kind {
            StmtKind::Declare(declared) => self.add(statement, place, Role::Sequel, |all| all.starts(declared, place)),
            StmtKind::Expr(_) if is_last => {
                let jumps = self.jumps(place, exits);
                self.add(statement, place, Role::Sequel, |all| all.additions(place, jumps));
            }
            _ => {}
        }
    }

    /// A `goto` must go forward, as one that is put in burns no fuel.
    fn jumps(&self, place: Span, exits: &[&str]) -> Vec<String> {
        let onward = self.ways_out.iter().filter(|(_, target)| place.end <= *target).map(|(text, _)| text.as_str());
        onward.chain(exits.iter().copied()).map(String::from).collect()
    }

    fn add(&mut self, statement: StmtId, span: Span, role: Role, mutants: impl FnOnce(&Palette) -> Vec<Mutant>) {
        if !(self.is_wanted)(statement) || span.range().len() > MAX_HOST_BYTES {
            return;
        }
        let mut host = Host { statement, span, role, mutants: Vec::new() };
        let Some(original) = host.text(self.file, None) else { return };
        let squeezed = |text: String| if text.contains(['"', '\'']) { text } else { text.replace(' ', "") };
        let mut seen = vec![squeezed(original)];
        let mut mutants = mutants(&self.palette);
        mutants.retain(|mutant| {
            let text = host.text(self.file, Some(mutant)).map(squeezed).filter(|text| !seen.contains(text));
            text.map(|text| seen.push(text)).is_some()
        });
        // Those that are cut are of the kinds that are most numerous and least often right.
        mutants.sort_by_key(|mutant| matches!(mutant.change, Change::Variable | Change::Value | Change::Guard));
        mutants.truncate(MAX_MUTANTS_OF_A_HOST);
        host.mutants = mutants;
        if !host.mutants.is_empty() {
            self.hosts.push(host);
        }
    }
}

/// Whether it has no effect, and is unlikely to crash.
pub fn is_pure(function: &Function, id: ExprId) -> bool {
    match function.expressions[id].kind {
        ExprKind::Int(_) | ExprKind::Float(_) | ExprKind::Text(_) | ExprKind::Var(_) | ExprKind::SizeOf(_) => true,
        ExprKind::Binary(BinaryOp::Div | BinaryOp::Rem, ..) => false,
        ExprKind::Binary(_, a, b) | ExprKind::Index(a, b) => is_pure(function, a) && is_pure(function, b),
        ExprKind::Unary(_, a) | ExprKind::Cast(a) | ExprKind::Deref(a) => is_pure(function, a),
        ExprKind::Member { base, arrow: false, .. } => is_pure(function, base),
        _ => false,
    }
}
