//! The normal form: a function with its spelling removed, and its meaning kept exactly.
//!
//! Expressions have no effects. There is one kind of loop, `switch` is a chain of tests, most `goto`s are exits from
//! blocks, small helpers are inlined, and linear recursion is a loop. Every node keeps the span that it came from.

use std::sync::Arc;

use index_vec::IndexVec;
use plansight_blackboard::{Board, Fact};
use serde::{Deserialize, Serialize};

use crate::Name;
use crate::operator::{BinaryOp, UnaryOp};
use crate::source::{SourceFile, Span};
pub use crate::syntax::{Storage, VarId, Variable};
use crate::types::Type;

index_vec::define_index_type! { pub struct ExprId = u32; }
index_vec::define_index_type! { pub struct StmtId = u32; }
index_vec::define_index_type! { pub struct Label = u32; }

pub type Block = Vec<StmtId>;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Function {
    pub name: Name,
    pub span: Span,
    pub returns: Type,
    pub parameters: Vec<VarId>,
    /// The syntax tree's variables under the same ids, then temporaries and those of inlined helpers.
    pub variables: IndexVec<VarId, Variable>,
    pub expressions: IndexVec<ExprId, Expr>,
    /// In source order, each before those that it contains.
    pub statements: IndexVec<StmtId, Stmt>,
    pub body: Block,
    /// The calls that were inlined, ordered by statement.
    pub helper_calls: Vec<HelperCall>,
    /// The labels of the scopes that the function's own `goto`s leave.
    pub goto_labels: Vec<Label>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct HelperCall {
    pub name: Name,
    pub span: Span,
    /// The temporaries that hold its arguments.
    pub parameters: Vec<VarId>,
    /// The assignment to the last of them.
    pub entry: StmtId,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Stmt {
    pub kind: StmtKind,
    /// The source statement that it came from: the header of a conditional or loop, one clause of a `for`, one
    /// declarator of a declaration. Neighbours with the same span are parts of one source statement.
    pub span: Span,
    pub parent: Option<StmtId>,
    /// One past the last statement that it contains.
    pub end: StmtId,
    /// It is part of a helper, and has the span of the statement that calls it.
    pub inlined: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum StmtKind {
    /// The target is a place: `Var`, `Deref` or `Field`. The value is converted to the target's type.
    /// A `Text` that is assigned to an array initialises it.
    Assign {
        target: ExprId,
        value: ExprId,
    },
    /// Sets every part of a variable to zero, as an initialiser list does before its items are assigned.
    Clear(VarId),
    /// A named callee is an `ExprKind::Function`.
    Call {
        result: Option<VarId>,
        callee: ExprId,
        arguments: Vec<ExprId>,
    },
    If {
        condition: ExprId,
        then: Block,
        otherwise: Block,
    },
    /// Runs `head`, `body` and `tail` until something leaves it. The test of a `while` or `for` is in `head`; the
    /// step of a `for` and the test of a `do` are in `tail`. A test is `if (!condition) break`.
    Loop {
        label: Label,
        head: Block,
        body: Block,
        tail: Block,
    },
    /// A block that can be left early. It is no control structure of the source.
    Scope {
        label: Label,
        body: Block,
    },
    /// Leaves the enclosing loop or scope that has this label.
    Break(Label),
    /// Goes on to the `tail` of the enclosing loop that has this label.
    Continue(Label),
    Return(Option<ExprId>),
    /// A jump that is neither a `Break` nor a `Continue`, to the `Target` with this label.
    Goto(Label),
    Target(Label),
    /// Unknown code, which may read and write these variables and any memory.
    Opaque(Vec<VarId>),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Expr {
    pub kind: ExprKind,
    /// Operands are converted as C converts them; only casts that the source wrote appear as nodes.
    pub ty: Type,
    pub span: Span,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum ExprKind {
    Int(i64),
    Float(f64),
    Text(Arc<[u8]>),
    Function(Name),
    /// A place. Used as a value, a place is read, or decays to a pointer if it is an array.
    Var(VarId),
    /// A place: `*p`. `a[i]` is `*(a + i)`.
    Deref(ExprId),
    /// A place in a place: `s.f`. `p->f` is `(*p).f`.
    Field(ExprId, Name),
    AddressOf(ExprId),
    Unary(UnaryOp, ExprId),
    /// `&&` and `||` do not evaluate a right operand that they do not need.
    Binary(BinaryOp, ExprId, ExprId),
    Select(ExprId, ExprId, ExprId),
    Cast(ExprId),
    SizeOf(Type),
    Unknown,
}

impl StmtKind {
    /// The blocks directly inside, in source order.
    pub fn blocks(&self) -> impl Iterator<Item = &Block> {
        let blocks = match self {
            Self::If { then, otherwise, .. } => [Some(then), Some(otherwise), None],
            Self::Loop { head, body, tail, .. } => [Some(head), Some(body), Some(tail)],
            Self::Scope { body, .. } => [Some(body), None, None],
            _ => [None; 3],
        };
        blocks.into_iter().flatten()
    }

    pub fn blocks_mut(&mut self) -> impl Iterator<Item = &mut Block> {
        let blocks = match self {
            Self::If { then, otherwise, .. } => [Some(then), Some(otherwise), None],
            Self::Loop { head, body, tail, .. } => [Some(head), Some(body), Some(tail)],
            Self::Scope { body, .. } => [Some(body), None, None],
            _ => [None, None, None],
        };
        blocks.into_iter().flatten()
    }

    /// The statement's own expressions, an assignment's target included.
    pub fn expressions(&self) -> impl Iterator<Item = ExprId> {
        let (first, second, rest): (_, _, &[ExprId]) = match self {
            Self::Assign { target, value } => (Some(*target), Some(*value), &[]),
            Self::Call { callee, arguments, .. } => (Some(*callee), None, arguments),
            Self::If { condition, .. } => (Some(*condition), None, &[]),
            Self::Return(value) => (*value, None, &[]),
            _ => (None, None, &[]),
        };
        first.into_iter().chain(second).chain(rest.iter().copied())
    }
}

impl ExprKind {
    pub fn operands(&self) -> impl Iterator<Item = ExprId> + use<> {
        let operands = match *self {
            Self::Deref(a) | Self::Field(a, _) | Self::AddressOf(a) | Self::Unary(_, a) | Self::Cast(a) => {
                [Some(a), None, None]
            }
            Self::Binary(_, a, b) => [Some(a), Some(b), None],
            Self::Select(a, b, c) => [Some(a), Some(b), Some(c)],
            _ => [None; 3],
        };
        operands.into_iter().flatten()
    }
}

impl Function {
    /// A statement and all that it contains.
    pub fn subtree(&self, root: StmtId) -> impl DoubleEndedIterator<Item = StmtId> + Clone + use<> {
        (root.index()..self.statements[root].end.index()).map(StmtId::new)
    }

    pub fn is_loop(&self, id: StmtId) -> bool {
        matches!(self.statements[id].kind, StmtKind::Loop { .. })
    }

    /// The statement does more than pass a value on.
    pub fn is_work(&self, statement: StmtId) -> bool {
        let is_variable = |value: ExprId| matches!(self.expressions[value].kind, ExprKind::Var(_));
        let is_temporary = |value: ExprId| match self.expressions[value].kind {
            ExprKind::Var(var) => self.variables[var].storage == Storage::Temporary,
            _ => false,
        };
        match self.statements[statement].kind {
            StmtKind::Assign { target, value } => !(is_variable(target) && is_temporary(value)),
            StmtKind::Return(value) => value.is_some_and(|value| !is_variable(value)),
            StmtKind::Call { .. } | StmtKind::If { .. } | StmtKind::Loop { .. } => true,
            _ => false,
        }
    }

    pub fn contains(&self, outer: StmtId, inner: StmtId) -> bool {
        (outer..self.statements[outer].end).contains(&inner)
    }

    /// The statements around one, innermost first.
    pub fn ancestors(&self, of: StmtId) -> impl Iterator<Item = StmtId> {
        std::iter::successors(self.statements[of].parent, |&id| self.statements[id].parent)
    }

    /// The lines of some statements, in order.
    pub fn lines(&self, file: &SourceFile, statements: impl Iterator<Item = StmtId>) -> Vec<u32> {
        let mut spans: Vec<_> = statements.map(|statement| self.statements[statement].span).collect();
        spans.dedup();
        let mut lines: Vec<_> = spans.into_iter().flat_map(|span| file.lines(span)).collect();
        lines.sort_unstable();
        lines.dedup();
        lines
    }

    /// The name that a call's callee expression gives, if it is not a pointer.
    pub fn callee_name(&self, callee: ExprId) -> Option<&Name> {
        match &self.expressions[callee].kind {
            ExprKind::Function(name) => Some(name),
            _ => None,
        }
    }

    /// Calls `visit` on an expression and all that it contains.
    pub fn walk(&self, root: ExprId, visit: &mut impl FnMut(ExprId, &Expr)) {
        let expr = &self.expressions[root];
        visit(root, expr);
        expr.kind.operands().for_each(|operand| self.walk(operand, visit));
    }
}

impl Fact for Function {
    fn describe(&self, _: &Board) -> String {
        format!("normal form: {} statements", self.statements.len())
    }
}
