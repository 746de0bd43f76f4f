//! Decides what a draft keeps of the code, and which of its expressions become variables of the draft.

use plansight_model::Name;
use plansight_model::operator::BinaryOp;
use plansight_model::syntax::{ExprId, ExprKind, Function, StmtId, StmtKind, Storage, VarId};
use plansight_model::types::Type;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::asides::dropped;
use crate::tree::{self, has_effects};
use crate::{Excerpt, Manner};

/// A start with more parts than this is the caller's business.
const LARGEST_START: usize = 6;

const KEYWORDS: &str = "auto break case char const continue default do double else enum extern float for goto if inline \
    int long register restrict return short signed sizeof static struct switch typedef union unsigned void volatile while \
    bool true false errno stdin stdout stderr linux unix asm typeof plan";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    Parameter,
    /// Declared at the top, with the value that the code starts it at.
    Local(Option<ExprId>),
    /// Declared where the code declares it.
    Inner,
}

#[derive(Clone)]
pub struct Role {
    pub name: Name,
    pub ty: Type,
    pub standing: Standing,
    pub is_written: bool,
    /// What the code has for it, where that is a place.
    path: Option<Path>,
}

/// A variable, and the fields that lead on from it. `*` is the step through a pointer.
type Path = (VarId, Vec<Name>);

#[derive(Clone)]
pub struct Cast<'a> {
    pub excerpt: Excerpt<'a>,
    pub manner: Manner,
    pub roles: Vec<Role>,
    pub parameters: Vec<usize>,
    /// The main one of the roles that the code goes on to use.
    pub result: Option<usize>,
    pub played_by: FxHashMap<ExprId, usize>,
    /// Statements that are no part of the job.
    pub dropped: FxHashSet<StmtId>,
    /// The statements that are kept, in order, and all of their expressions down to the roles.
    pub statements: Vec<StmtId>,
    pub expressions: Vec<ExprId>,
}

impl<'a> Cast<'a> {
    pub fn new(excerpt: Excerpt<'a>, manner: Manner) -> Self {
        let function = excerpt.function();
        let dropped = dropped(&excerpt, manner);
        let mut statements = tree::statements(function, &excerpt.statements);
        statements.retain(|it| !dropped.contains(it));
        let mut cast = Self {
            excerpt,
            manner,
            roles: Vec::new(),
            parameters: Vec::new(),
            result: None,
            played_by: FxHashMap::default(),
            dropped,
            statements,
            expressions: Vec::new(),
        };
        cast.assign_roles();
        cast
    }

    pub fn function(&self) -> &'a Function {
        self.excerpt.function()
    }

    pub fn kind(&self, id: ExprId) -> &'a ExprKind {
        &self.function().expressions[id].kind
    }

    pub fn source(&self, id: ExprId) -> &'a str {
        str::from_utf8(&self.excerpt.file.bytes[self.function().expressions[id].span.range()]).unwrap_or_default()
    }

    pub fn role(&self, id: ExprId) -> Option<usize> {
        self.played_by.get(&id).copied()
    }

    pub fn role_of(&self, var: VarId) -> Option<usize> {
        self.roles.iter().position(|it| it.path.as_ref().is_some_and(|path| path.0 == var && path.1.is_empty()))
    }

    /// The expressions of a statement that the draft has. What is returned on failure is the project's own affair.
    pub fn roots(&self, id: StmtId) -> Vec<ExprId> {
        let function = self.function();
        let mut roots = tree::roots(function, id);
        if let StmtKind::Return(Some(value)) = function.statements[id].kind
            && self.excerpt.anchor().is_some()
            && !self.excerpt.recurs()
            && (!self.manner.frame || has_effects(function, value))
        {
            roots.clear();
        }
        if self.is_open(id) {
            roots.clear();
        } else if tree::is_loop(function, id) {
            roots.iter_mut().for_each(|it| *it = self.test(*it));
        }
        roots
    }

    /// Gives roles these names in turn, changed where one is taken.
    pub fn name(&mut self, wishes: Vec<(usize, Name)>) {
        let mut taken: Vec<Name> = KEYWORDS.split_whitespace().map(Name::from).collect();
        taken.extend(self.expressions.iter().filter_map(|&it| match self.kind(it) {
            ExprKind::Function(name) => Some(name.clone()),
            _ => None,
        }));
        for (role, wish) in wishes {
            let numbered = (2..).map(|number| Name::from(format!("{wish}{number}")));
            let name = [wish.clone()].into_iter().chain(numbered).find(|it| !taken.contains(it)).unwrap_or_default();
            taken.push(name.clone());
            self.roles[role].name = name;
        }
    }

    fn assign_roles(&mut self) {
        let function = self.function();
        let roots: Vec<_> = self.statements.iter().flat_map(|&it| self.roots(it)).collect();
        let all = tree::expressions(function, roots.iter().copied());
        let declared: Vec<_> = self.statements.iter().flat_map(|&it| declared(function, it)).collect();
        let mut written: Vec<_> = all.iter().filter_map(|&it| path(function, tree::target(function, it)?)).collect();
        written.extend(declared.iter().map(|&var| (var, Vec::new())));

        let recurs = self.excerpt.recurs();
        let starts = if self.manner.frame && !recurs { self.starts(&written, &declared) } else { Vec::new() };
        let own_parameters = function.parameters.iter().filter(|_| recurs);
        own_parameters.for_each(|&var| _ = self.variable(var, &written));
        // A record that is passed on whole may be changed behind the loop's back.
        let passed = all.iter().flat_map(|&it| match self.kind(it) {
            ExprKind::Call { arguments, .. } if has_effects(function, it) => arguments.as_slice(),
            _ => &[],
        });
        let passed: Vec<_> = passed.filter_map(|&it| path(function, it)).collect();
        let facts = Facts { written, passed, hoists: self.manner.roles && !recurs };
        for root in starts.iter().map(|it| it.1).chain(roots) {
            self.cast(root, false, &facts);
        }
        for array in if facts.hoists { self.overwritten() } else { Vec::new() } {
            let role = self.add("target", &function.expressions[array].ty, false, None);
            self.played_by.insert(array, role);
        }
        for var in declared {
            let role = self.variable(var, &facts.written);
            self.roles[role].standing = Standing::Inner;
        }
        for &(var, value) in &starts {
            let role = self.variable(var, &facts.written);
            self.roles[role].standing = Standing::Local(Some(value));
        }
        for role in 0..self.roles.len() {
            let is_own_parameter = recurs && role < function.parameters.len();
            if self.roles[role].standing == Standing::Parameter && !is_own_parameter && self.is_scratch(role) {
                self.roles[role].standing = Standing::Local(None);
            }
        }
        self.parameters = (0..self.roles.len()).filter(|&it| self.roles[it].standing == Standing::Parameter).collect();
        if !recurs {
            self.parameters.sort_by_key(|&it| self.roles[it].ty.element().is_none());
        }
        if self.manner.frame && self.excerpt.anchor().is_some() {
            let values =
                (0..self.roles.len()).filter(|&it| !matches!(self.roles[it].ty, Type::Record(_) | Type::Array(..)));
            let is_incidental = |&it: &usize| (self.is_counter(it), self.roles[it].ty.element().is_some());
            self.result = values.filter(|&it| self.is_used_later(it)).min_by_key(is_incidental);
        } else if self.manner.frame {
            // What straight code writes to its parameters is seen without being returned.
            self.result =
                (0..self.roles.len()).rfind(|&it| self.roles[it].standing == Standing::Inner && self.is_used_later(it));
        }
    }

    /// The simple values that the statements before give to variables which a loop then changes, in order.
    fn starts(&self, written: &[Path], declared: &[VarId]) -> Vec<(VarId, ExprId)> {
        let function = self.function();
        let (mut starts, mut settled) = (Vec::new(), declared.to_vec());
        let before = self.excerpt.anchor().map(|_| tree::leading_to(function, self.excerpt.statements[0]));
        for id in before.unwrap_or_default() {
            for (var, value) in tree::given(function, id).into_iter().rev() {
                let parts = tree::expressions(function, [value]);
                let is_stale = |&it: &ExprId| match self.kind(it) {
                    ExprKind::Var(other) => *other == var || settled.contains(other),
                    &ExprKind::Index(_, index) => tree::integer(function, index).is_some_and(|it| it != 0),
                    kind => matches!(
                        kind,
                        ExprKind::List(_) | ExprKind::Statements(_) | ExprKind::Opaque(_) | ExprKind::Text(_)
                    ),
                };
                let is_simple =
                    parts.len() <= LARGEST_START && !has_effects(function, value) && !parts.iter().any(is_stale);
                if is_simple && !settled.contains(&var) && written.contains(&(var, Vec::new())) {
                    starts.push((var, value));
                }
                settled.push(var);
            }
            let changed = tree::expressions_in(function, &[id]).into_iter().filter_map(|it| tree::target(function, it));
            settled.extend(
                changed.filter_map(|it| if let ExprKind::Var(var) = self.kind(it) { Some(*var) } else { None }),
            );
        }
        starts.reverse();
        starts
    }

    fn variable(&mut self, var: VarId, written: &[Path]) -> usize {
        let variable = &self.function().variables[var];
        self.place((var, Vec::new()), &variable.name, &variable.ty, written)
    }

    fn place(&mut self, path: Path, name: &str, ty: &Type, written: &[Path]) -> usize {
        let known = self.roles.iter().position(|it| it.path.as_ref() == Some(&path));
        known.unwrap_or_else(|| self.add(name, ty, written.contains(&path), Some(path)))
    }

    fn add(&mut self, name: &str, ty: &Type, is_written: bool, path: Option<Path>) -> usize {
        let name = name.trim_matches('_').to_ascii_lowercase();
        let is_plain =
            name.starts_with(|it: char| it.is_ascii_alphabetic()) && is_word(&name) && !name.starts_with("any_");
        let name = if is_plain { name.into() } else { "value".into() };
        self.roles.push(Role { name, ty: ty.clone(), standing: Standing::Parameter, is_written, path });
        self.roles.len() - 1
    }

    /// Finds the roles in an expression. `is_datum` says that a constant there is only compared, stored or passed on.
    fn cast(&mut self, id: ExprId, is_datum: bool, facts: &Facts) {
        let function = self.function();
        self.expressions.push(id);
        if let Some(role) = self.as_role(id, is_datum, facts) {
            self.played_by.insert(id, role);
            return;
        }
        let holds_data = match *self.kind(id) {
            ExprKind::Binary(op, ..) => op.is_comparison(),
            ExprKind::Assign { op, .. } => op.is_none(),
            ExprKind::Call { .. } => true,
            ExprKind::Cast(_) => is_datum,
            _ => false,
        };
        let operands = self.arguments(id).unwrap_or_else(|| tree::operands(function, id));
        operands.into_iter().for_each(|it| self.cast(it, holds_data, facts));
    }

    fn as_role(&mut self, id: ExprId, is_datum: bool, facts: &Facts) -> Option<usize> {
        let function = self.function();
        let (expr, text) = (&function.expressions[id], self.source(id));
        if let ExprKind::Var(var) = expr.kind {
            return (function.variables[var].name != "errno").then(|| self.variable(var, &facts.written));
        }
        if let Some(path) =
            path(function, id).filter(|it| facts.hoists && self.excerpt.anchor().is_some() && facts.is_fixed(it))
        {
            let name = path.1.iter().rfind(|it| *it != "*").unwrap_or(&function.variables[path.0].name).clone();
            return Some(self.place(path, &name, &expr.ty, &facts.written));
        }
        let name = self.name_of_constant(id, is_datum, facts.hoists)?;
        let is_same = |other: &ExprId| {
            self.source(*other) == text && self.role(*other).is_some_and(|it| self.roles[it].path.is_none())
        };
        let known = self.expressions.iter().copied().find(is_same).and_then(|it| self.role(it));
        Some(known.unwrap_or_else(|| self.add(name, &expr.ty, false, None)))
    }

    /// Where an array is given what its own element and another array's make. That it is one of them is no part of the job.
    fn overwritten(&self) -> Vec<ExprId> {
        let array = |id: ExprId| if let ExprKind::Index(array, _) = *self.kind(id) { Some(array) } else { None };
        let written = self.expressions.iter().filter_map(|&id| {
            let ExprKind::Assign { op: None, target, value } = *self.kind(id) else { return None };
            let (own, read) = (self.role(array(target)?)?, tree::expressions(self.function(), [value]));
            let reads_another = read.iter().any(|&it| array(it).is_some_and(|it| self.role(it) != Some(own)));
            array(target).filter(|_| reads_another && read.iter().any(|&it| self.source(it) == self.source(target)))
        });
        written.collect()
    }

    /// A loop gives it a value before it reads it, so nothing comes in through it.
    fn is_scratch(&self, role: usize) -> bool {
        let first = self.expressions.iter().find(|&&it| self.role(it) == Some(role));
        let is_set =
            |&it: &ExprId| matches!(self.kind(it), ExprKind::Assign { op: None, target, .. } if Some(target) == first);
        let Some(&setting) = self.expressions.iter().find(|it| is_set(it)) else { return false };
        let is_sometimes = self.statements.iter().any(|&it| {
            matches!(self.function().statements[it].kind, StmtKind::If { .. } | StmtKind::Switch { .. })
                && tree::expressions_in(self.function(), &tree::children(self.function(), it)).contains(&setting)
        });
        !(self.is_used_later(role) && (is_sometimes || self.excerpt.anchor().is_none()))
    }

    fn is_used_later(&self, role: usize) -> bool {
        let (function, end) = (self.function(), self.excerpt.span().end);
        let Role { path: Some((var, fields)), is_written: true, standing, .. } = &self.roles[role] else {
            return false;
        };
        if !fields.is_empty() || matches!(function.variables[*var].storage, Storage::Global | Storage::Static) {
            return *standing != Standing::Inner;
        }
        let later = function.expressions.iter_enumerated().filter(|(_, it)| it.span.start >= end);
        let uses = later.filter(|(_, it)| matches!(it.kind, ExprKind::Var(other) if other == *var));
        let is_overwritten = |id: ExprId| {
            function.expressions.iter().any(|it| matches!(it.kind, ExprKind::Assign { op: None, target, value }
                if target == id && !tree::expressions(function, [value]).iter().any(|&it| matches!(self.kind(it), ExprKind::Var(other) if other == var))))
        };
        let is_in_scope = *standing != Standing::Inner
            || self.excerpt.statements.iter().any(|&it| declared(function, it).contains(var));
        is_in_scope && uses.min_by_key(|(_, it)| it.span.start).is_some_and(|(id, _)| !is_overwritten(id))
    }

    /// A loop's header steps it.
    pub fn is_counter(&self, role: usize) -> bool {
        let function = self.function();
        let loops = self.statements.iter().filter(|&&it| tree::is_loop(function, it));
        let headers = tree::expressions(function, loops.flat_map(|&it| tree::roots(function, it)));
        headers.into_iter().any(|it| match *self.kind(it) {
            ExprKind::Step { target, .. }
            | ExprKind::Assign { op: Some(BinaryOp::Add | BinaryOp::Sub), target, .. } => {
                self.role(target) == Some(role)
            }
            _ => false,
        })
    }
}

struct Facts {
    written: Vec<Path>,
    passed: Vec<Path>,
    hoists: bool,
}

impl Facts {
    /// It is the same place each time, and nothing else reaches it.
    fn is_fixed(&self, (var, fields): &Path) -> bool {
        let leads_to_it =
            |other: &Path| other.0 == *var && other.1.len() < fields.len() && fields.starts_with(&other.1);
        !self.written.iter().chain(&self.passed).any(leads_to_it)
    }
}

fn path(function: &Function, id: ExprId) -> Option<Path> {
    let (base, steps) = match (&function.expressions[id].kind, tree::member(function, id)) {
        (&ExprKind::Var(var), _) => return Some((var, Vec::new())),
        (_, Some((base, field, true))) => (base, vec!["*".into(), field.clone()]),
        (_, Some((base, field, false))) => (base, vec![field.clone()]),
        (&ExprKind::Deref(base), _) => (base, vec!["*".into()]),
        _ => return None,
    };
    let (var, mut fields) = path(function, base)?;
    fields.extend(steps);
    Some((var, fields))
}

pub fn is_word(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|it| it.is_ascii_alphanumeric() || it == b'_')
}

fn declared(function: &Function, id: StmtId) -> Vec<VarId> {
    match &function.statements[id].kind {
        StmtKind::Declare(variables) => variables.iter().map(|it| it.0).collect(),
        _ => Vec::new(),
    }
}
