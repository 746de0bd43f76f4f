//! Where each expression of a function stands, and every mention of each variable in the order in which they run.

use std::hash::BuildHasher;
use std::ops::Range;

use plansight_model::operator::{BinaryOp, UnaryOp};
use plansight_model::syntax::{ExprId, ExprKind, Function, StmtId, StmtKind, VarId};
use rustc_hash::FxBuildHasher;

use super::classes::{constant, shape};
use crate::edits::operands;

/// What the code around an expression does with it. The first six write it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Role {
    Assigned,
    Raised,
    Lowered,
    AddedTo,
    Updated,
    Addressed,
    Index,
    Indexed,
    Dereferenced,
    Record,
    Lesser,
    Greater,
    Equated,
    Tested,
    Argument,
    Returned,
    Copied,
    Contributed,
    Summand,
    Minuend,
    Subtrahend,
    Factor,
    Dividend,
    Divisor,
    Bits,
    Shift,
    Chosen,
    #[default]
    Other,
}

impl Role {
    pub const COUNT: usize = Self::Other as usize + 1;

    pub fn writes(self) -> bool {
        self <= Self::Addressed
    }
}

/// What a full expression is for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Part {
    Start,
    LoopTest,
    Step,
    Test,
    Declaration,
    Return,
    #[default]
    Work,
}

#[derive(Clone, Default)]
pub(super) struct Node {
    /// Casts are passed over.
    pub parent: Option<ExprId>,
    pub sibling: Option<ExprId>,
    pub role: Role,
    /// The same for two expressions that play the same role beside the same code.
    pub setting: u32,
    pub unit: usize,
    pub mentions: Range<usize>,
}

/// A full expression.
pub(super) struct Unit {
    pub part: Part,
    pub statement: StmtId,
    pub arm: usize,
    /// The innermost loop. That of the first clause of a `for` is the `for`.
    pub within: Option<usize>,
    pub mentions: Range<usize>,
    /// Its variables, as a set of hashes.
    pub variables: u64,
    /// What runs only if it holds, as mentions.
    pub guarded: Range<usize>,
    /// The mention of the variable that it assigns.
    pub sets: Option<usize>,
}

/// Code that is run on some condition.
pub(super) struct Arm {
    pub guard: Option<usize>,
    pub mentions: Range<usize>,
}

pub(super) struct Loop {
    pub statement: StmtId,
    pub outer: Option<usize>,
    pub test: Option<ExprId>,
    /// Its mentions, and the first of them that is in every round.
    pub mentions: Range<usize>,
    pub rounds: usize,
    pub exits: usize,
    pub calls: usize,
}

#[derive(Clone, Copy)]
pub(super) struct Mention {
    pub var: VarId,
    /// A declaration has none.
    pub expr: Option<ExprId>,
    pub role: Role,
    /// The role of the expression that it is an operand of.
    pub outer: Role,
    pub unit: usize,
    /// What it is assigned, or compared or combined with.
    pub sibling: Option<ExprId>,
}

pub(super) struct Layout<'a> {
    pub syntax: &'a Function,
    pub nodes: Vec<Node>,
    /// The same for two expressions that are written alike.
    pub hashes: Vec<u32>,
    /// The expressions that are run, operands first.
    pub order: Vec<ExprId>,
    pub units: Vec<Unit>,
    pub arms: Vec<Arm>,
    pub loops: Vec<Loop>,
    pub mentions: Vec<Mention>,
    pub by_variable: Vec<Vec<usize>>,
    arm: usize,
    within: Option<usize>,
}

pub(super) fn bit(var: VarId) -> u64 {
    1 << (var.index() % 64)
}

fn hash(of: impl std::hash::Hash) -> u32 {
    FxBuildHasher.hash_one(of) as u32
}

impl<'a> Layout<'a> {
    pub fn of(syntax: &'a Function) -> Self {
        let mut layout = Self {
            syntax,
            nodes: vec![Node::default(); syntax.expressions.len()],
            hashes: vec![0; syntax.expressions.len()],
            order: Vec::new(),
            units: Vec::new(),
            arms: vec![Arm { guard: None, mentions: 0..usize::MAX }],
            loops: Vec::new(),
            mentions: Vec::new(),
            by_variable: vec![Vec::new(); syntax.variables.len()],
            arm: 0,
            within: None,
        };
        layout.statement(syntax.body, None);
        layout
    }

    pub fn node(&self, id: ExprId) -> &Node {
        &self.nodes[id.index()]
    }

    pub fn unit_of(&self, mention: usize) -> &Unit {
        &self.units[self.mentions[mention].unit]
    }

    /// A loop, and those around it.
    pub fn outwards(&self, from: Option<usize>) -> impl Iterator<Item = &Loop> {
        std::iter::successors(from, |&it| self.loops[it].outer).map(|it| &self.loops[it])
    }

    /// The mentions of a variable that lie in a range.
    pub fn uses(&self, var: VarId, range: Range<usize>) -> &[usize] {
        let all = &self.by_variable[var.index()];
        let [start, end] = [range.start, range.end].map(|at| all.partition_point(|&it| it < at));
        &all[start..end]
    }

    /// The first variable in an expression, as a mention.
    pub fn first_mention(&self, id: ExprId) -> Option<usize> {
        self.node(id).mentions.clone().next()
    }

    /// The shape of what a mention assigns.
    pub fn assigned(&self, mention: usize) -> Option<u8> {
        let Mention { role, sibling, .. } = self.mentions[mention];
        sibling.filter(|_| role.writes()).map(|it| shape(self.syntax, it))
    }

    fn statement(&mut self, id: StmtId, part: Option<Part>) {
        match self.syntax.statements[id].kind {
            StmtKind::Expr(root) => drop(self.unit(id, root, part.unwrap_or_default(), Role::Other, None)),
            StmtKind::Declare(ref all) => {
                for (var, value) in all.iter().filter_map(|it| Some((it.0, it.1?))) {
                    self.unit(id, value, part.unwrap_or(Part::Declaration), Role::Copied, Some(var));
                }
            }
            StmtKind::If { condition, then, otherwise } => {
                let guard = self.unit(id, condition, Part::Test, Role::Tested, None);
                otherwise.into_iter().chain([then]).rev().for_each(|arm| self.guarded(Some(guard), arm));
            }
            StmtKind::Switch { value, body } => {
                let guard = self.unit(id, value, Part::Test, Role::Chosen, None);
                self.guarded(Some(guard), body);
            }
            StmtKind::For { init, condition, step, body } => self.repeat(id, init, [condition, step, None], body),
            StmtKind::While { condition, body } | StmtKind::MacroLoop { call: condition, body } => {
                self.repeat(id, None, [Some(condition), None, None], body)
            }
            StmtKind::DoWhile { body, condition } if constant(self.syntax, condition) != Some(0) => {
                self.repeat(id, None, [None, None, Some(condition)], body)
            }
            StmtKind::Return(_) | StmtKind::Break | StmtKind::Goto(_) => {
                if let StmtKind::Return(Some(value)) = self.syntax.statements[id].kind {
                    self.unit(id, value, Part::Return, Role::Returned, None);
                }
                self.within.into_iter().for_each(|it| self.loops[it].exits += 1);
            }
            ref kind => kind.children().into_iter().for_each(|it| self.statement(it, None)),
        }
    }

    fn guarded(&mut self, guard: Option<usize>, body: StmtId) {
        let (start, own) = (self.mentions.len(), self.arms.len());
        let outer = std::mem::replace(&mut self.arm, own);
        self.arms.push(Arm { guard, mentions: start..start });
        self.statement(body, None);
        (self.arms[own].mentions.end, self.arm) = (self.mentions.len(), outer);
        guard.into_iter().for_each(|it| self.units[it].guarded.end = self.mentions.len());
    }

    fn repeat(&mut self, id: StmtId, init: Option<StmtId>, [top, step, bottom]: [Option<ExprId>; 3], body: StmtId) {
        let (start, own) = (self.mentions.len(), self.loops.len());
        let (outer, test) = (self.within.replace(own), top.or(bottom));
        self.loops.push(Loop { statement: id, outer, test, mentions: start..start, rounds: start, exits: 0, calls: 0 });
        init.into_iter().for_each(|it| self.statement(it, Some(Part::Start)));
        self.loops[own].rounds = self.mentions.len();
        let guard = top.map(|it| self.unit(id, it, Part::LoopTest, Role::Tested, None));
        self.guarded(guard, body);
        step.map(|it| self.unit(id, it, Part::Step, Role::Other, None));
        bottom.map(|it| self.unit(id, it, Part::LoopTest, Role::Tested, None));
        (self.loops[own].mentions.end, self.within) = (self.mentions.len(), outer);
    }

    fn unit(&mut self, statement: StmtId, root: ExprId, part: Part, role: Role, declares: Option<VarId>) -> usize {
        let (start, unit) = (self.mentions.len(), self.units.len());
        self.expression(root, Node { role, unit, ..Node::default() }, Role::Other);
        self.settle(root, hash((role, declares)));
        if let Some(var) = declares {
            self.mention(Mention {
                var,
                expr: None,
                role: Role::Assigned,
                outer: Role::Other,
                unit,
                sibling: Some(root),
            });
        }
        let (end, own) = (self.mentions.len(), &self.mentions[start..]);
        self.units.push(Unit {
            part,
            statement,
            arm: self.arm,
            within: self.within,
            mentions: start..end,
            variables: own.iter().fold(0, |set, it| set | bit(it.var)),
            guarded: end..end,
            sets: own.iter().rposition(|it| it.role < Role::Addressed).map(|it| start + it),
        });
        unit
    }

    fn mention(&mut self, mention: Mention) {
        self.by_variable[mention.var.index()].push(self.mentions.len());
        self.mentions.push(mention);
    }

    fn settle(&mut self, id: ExprId, setting: u32) {
        self.nodes[id.index()].setting = setting;
        if let ExprKind::Cast(inner) = self.syntax.expressions[id].kind {
            self.settle(inner, setting);
        }
    }

    fn expression(&mut self, id: ExprId, node: Node, outer: Role) {
        let (start, kind) = (self.mentions.len(), &self.syntax.expressions[id].kind);
        if let ExprKind::Cast(inner) = *kind {
            self.expression(inner, node, outer);
            (self.nodes[id.index()], self.hashes[id.index()]) = (self.node(inner).clone(), self.hashes[inner.index()]);
            return;
        }
        let mut inner = operands(kind);
        let label = match *kind {
            ExprKind::Var(var) => {
                self.mention(Mention {
                    var,
                    expr: Some(id),
                    role: node.role,
                    outer,
                    unit: node.unit,
                    sibling: node.sibling,
                });
                hash(var)
            }
            ExprKind::Int(value) => hash(value),
            ExprKind::Member { ref field, .. } => hash(field),
            ExprKind::Call { callee, .. } => {
                self.within.into_iter().for_each(|it| self.loops[it].calls += 1);
                hash(super::classes::name(self.syntax, callee))
            }
            ExprKind::Assign { op, .. } => {
                inner.reverse();
                hash(op)
            }
            ExprKind::Binary(op, ..) | ExprKind::Step { op, .. } => hash(op),
            _ => 0,
        };
        let sibling = |position: usize| inner.get(position ^ 1).copied();
        for (position, &operand) in inner.iter().enumerate() {
            let (role, sibling) = (self.role(kind, position), sibling(position));
            self.expression(operand, Node { parent: Some(id), sibling, role, ..node.clone() }, node.role);
        }
        let mut own = hash((std::mem::discriminant(kind), label));
        for (position, &operand) in inner.iter().enumerate() {
            let (role, beside) = (self.node(operand).role, sibling(position).map(|it| self.hashes[it.index()]));
            let setting = match role {
                Role::Argument => hash((label, position)),
                Role::Record => label,
                _ => hash((role, beside)),
            };
            self.settle(operand, setting);
            own = hash((own, self.hashes[operand.index()]));
        }
        (self.nodes[id.index()], self.hashes[id.index()]) =
            (Node { mentions: start..self.mentions.len(), ..node }, own);
        self.order.push(id);
    }

    /// The role of an operand, by its place in the order in which they run.
    fn role(&self, kind: &ExprKind, position: usize) -> Role {
        use BinaryOp::*;
        let either = |first, second| if position == 0 { first } else { second };
        match *kind {
            ExprKind::Assign { op: None, .. } => either(Role::Copied, Role::Assigned),
            ExprKind::Assign { op: Some(op), value, .. } => {
                let target = match (op, constant(self.syntax, value)) {
                    (Add, Some(_)) => Role::Raised,
                    (Sub, _) => Role::Lowered,
                    (Add, None) => Role::AddedTo,
                    _ => Role::Updated,
                };
                either(Role::Contributed, target)
            }
            ExprKind::Step { op: Add, .. } => Role::Raised,
            ExprKind::Step { .. } => Role::Lowered,
            ExprKind::AddressOf(_) => Role::Addressed,
            ExprKind::Index(..) => either(Role::Indexed, Role::Index),
            ExprKind::Deref(_) => Role::Dereferenced,
            ExprKind::Member { .. } => Role::Record,
            ExprKind::Call { .. } => Role::Argument,
            ExprKind::Select { .. } => either(Role::Tested, Role::Chosen),
            ExprKind::Unary(UnaryOp::Not, _) | ExprKind::Binary(And | Or, ..) => Role::Tested,
            ExprKind::Unary(UnaryOp::Negate, _) => Role::Subtrahend,
            ExprKind::Binary(Lt | Le, ..) => either(Role::Lesser, Role::Greater),
            ExprKind::Binary(Gt | Ge, ..) => either(Role::Greater, Role::Lesser),
            ExprKind::Binary(Eq | Ne, ..) => Role::Equated,
            ExprKind::Binary(Add, ..) => Role::Summand,
            ExprKind::Binary(Sub, ..) => either(Role::Minuend, Role::Subtrahend),
            ExprKind::Binary(Mul, ..) => Role::Factor,
            ExprKind::Binary(Div | Rem, ..) => either(Role::Dividend, Role::Divisor),
            ExprKind::Binary(Shl | Shr, ..) => either(Role::Bits, Role::Shift),
            ExprKind::Binary(..) | ExprKind::Unary(..) => Role::Bits,
            _ => Role::Other,
        }
    }
}
