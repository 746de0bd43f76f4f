//! The syntax tree: C as it was written, with names resolved, types, and byte spans.
//!
//! A function is read in one of two ways. In a [`Unit`] its macros are left as they stand, so every node is a piece
//! of the file that can be edited. In [`Parsed`] they are expanded: a node made of a macro's own tokens has the span
//! of the whole use, and a node inside an argument keeps its own.

use std::sync::Arc;

use index_vec::IndexVec;
use plansight_blackboard::{Board, Fact};
use serde::{Deserialize, Serialize};

use crate::Name;
use crate::operator::{BinaryOp, UnaryOp};
use crate::source::{SourceFile, Span};
use crate::types::Type;

index_vec::define_index_type! { pub struct VarId = u32; }
index_vec::define_index_type! { pub struct ExprId = u32; }
index_vec::define_index_type! { pub struct StmtId = u32; }

/// No tree is deeper than this, so every pass may recurse. What lies deeper is `Opaque`.
pub const MAX_DEPTH: usize = 4096;

/// The stack that a thread needs for a pass over a tree of [`MAX_DEPTH`].
pub const STACK_BYTES: usize = 256 << 20;

#[derive(Clone, Debug)]
pub struct Function {
    pub name: Name,
    /// From its first specifier to its closing brace.
    pub span: Span,
    pub returns: Type,
    pub parameters: Vec<VarId>,
    /// One for each declaration in the function, and one for each outside variable that it names.
    pub variables: IndexVec<VarId, Variable>,
    pub expressions: IndexVec<ExprId, Expr>,
    pub statements: IndexVec<StmtId, Stmt>,
    pub body: StmtId,
    /// The parts that could not be read, and stand in the tree as `Opaque`.
    pub skipped: Vec<Span>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Variable {
    pub name: Name,
    /// A parameter that is declared as an array is a pointer.
    pub ty: Type,
    pub storage: Storage,
    /// From its name in the declaration to the end of its block; the whole function for a global.
    pub scope: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Storage {
    Parameter,
    Local,
    /// A `static` local.
    Static,
    /// Declared outside the function, or nowhere that can be seen (`errno`, `EINTR`).
    Global,
    /// Made by the normaliser; it has no name in the source.
    Temporary,
}

#[derive(Clone, Debug)]
pub struct Stmt {
    pub kind: StmtKind,
    /// The whole statement, with all that it contains.
    pub span: Span,
    /// For a conditional, loop or switch, its keyword and parentheses (`while (...)` at the end of a `do`); for a
    /// label or case, up to the colon; otherwise the same as `span`.
    pub header: Span,
}

#[derive(Clone, Debug)]
pub enum StmtKind {
    Empty,
    Expr(ExprId),
    /// Variables with their initialisers.
    Declare(Vec<(VarId, Option<ExprId>)>),
    Block(Vec<StmtId>),
    If {
        condition: ExprId,
        then: StmtId,
        otherwise: Option<StmtId>,
    },
    While {
        condition: ExprId,
        body: StmtId,
    },
    DoWhile {
        body: StmtId,
        condition: ExprId,
    },
    For {
        init: Option<StmtId>,
        condition: Option<ExprId>,
        step: Option<ExprId>,
        body: StmtId,
    },
    /// A macro that stands for a loop header and is not expanded: `list_for_each(p, head) { ... }`.
    MacroLoop {
        call: ExprId,
        body: StmtId,
    },
    Switch {
        value: ExprId,
        body: StmtId,
    },
    /// A `case` (GNU's `case a ... b` has a `last`) or, with no value, `default`, and the one statement that it marks.
    Case {
        value: Option<ExprId>,
        last: Option<ExprId>,
        body: StmtId,
    },
    Label {
        name: Name,
        body: StmtId,
    },
    Goto(Name),
    Break,
    Continue,
    Return(Option<ExprId>),
    /// Assembly, a computed `goto`, or text that could not be read, with the variables that it names.
    Opaque(Vec<VarId>),
}

impl StmtKind {
    /// The statements directly inside it.
    pub fn children(&self) -> Vec<StmtId> {
        if let &Self::For { init: Some(init), body, .. } = self { vec![init, body] } else { self.bodies() }
    }

    /// The same without the first clause of a `for`, which is a part of its header.
    pub fn bodies(&self) -> Vec<StmtId> {
        match *self {
            Self::Block(ref items) => items.clone(),
            Self::If { then, otherwise, .. } => [then].into_iter().chain(otherwise).collect(),
            Self::While { body, .. }
            | Self::DoWhile { body, .. }
            | Self::For { body, .. }
            | Self::MacroLoop { body, .. }
            | Self::Switch { body, .. }
            | Self::Case { body, .. }
            | Self::Label { body, .. } => vec![body],
            _ => Vec::new(),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Expr {
    pub kind: ExprKind,
    /// Before an array decays to a pointer.
    pub ty: Type,
    /// Without the parentheses around it.
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum ExprKind {
    /// An integer or character, an enumerator of known value, or a standard constant (`NULL`, `EOF`, `true`).
    Int(i64),
    Float(f64),
    /// A string's bytes with escapes resolved, without the final zero.
    Text(Arc<[u8]>),
    Var(VarId),
    /// A name that is called, or is known to be a function's.
    Function(Name),
    Unary(UnaryOp, ExprId),
    Binary(BinaryOp, ExprId, ExprId),
    /// `target = value`, or `target op= value`.
    Assign {
        op: Option<BinaryOp>,
        target: ExprId,
        value: ExprId,
    },
    /// `++` is `Add` and `--` is `Sub`.
    Step {
        op: BinaryOp,
        target: ExprId,
        postfix: bool,
    },
    Deref(ExprId),
    AddressOf(ExprId),
    Index(ExprId, ExprId),
    Member {
        base: ExprId,
        field: Name,
        arrow: bool,
    },
    Call {
        callee: ExprId,
        arguments: Vec<ExprId>,
    },
    /// To this expression's type.
    Cast(ExprId),
    /// GNU's `a ?: b` has no `then`.
    Select {
        condition: ExprId,
        then: Option<ExprId>,
        otherwise: ExprId,
    },
    Comma(ExprId, ExprId),
    /// Of a type, or of an expression's type.
    SizeOf(Type),
    /// An initialiser list or compound literal.
    List(Vec<(Slot, ExprId)>),
    /// GNU's `({ ... })`.
    Statements(StmtId),
    /// Something whose value cannot be known, with the variables that it names.
    Opaque(Vec<VarId>),
}

impl ExprKind {
    /// Whether it may need parentheses to stand beside an operator.
    pub fn is_loose(&self) -> bool {
        matches!(self, Self::Binary(..) | Self::Assign { .. } | Self::Select { .. } | Self::Comma(..))
    }
}

/// Where an item of an initialiser list goes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Slot {
    Index(u32),
    Field(Name),
    Unknown,
}

/// Given: a function that is to be read, as the parser's index found it.
#[derive(Clone, Debug)]
pub struct Definition {
    pub file: Arc<SourceFile>,
    pub name: Name,
    pub span: Span,
    /// The parser's own numbers for the file, and for the function in it.
    pub key: (u32, u32),
}

/// A function with its macros expanded.
#[derive(Debug)]
pub struct Parsed {
    pub function: Arc<Function>,
    /// The small functions of the same project that it calls, directly or through each other.
    pub helpers: Vec<Arc<Function>>,
}

/// A function that could not be read at all.
#[derive(Clone, Debug)]
pub struct Unparsed {
    pub cause: String,
}

/// Given: a file whose functions are wanted as they were written.
#[derive(Debug)]
pub struct ProgramFile(pub Arc<SourceFile>);

/// A file's functions as they were written: macros are not expanded, and every branch of an `#if` that holds whole
/// statements is there.
#[derive(Debug)]
pub struct Unit {
    pub file: Arc<SourceFile>,
    pub functions: Vec<Function>,
    pub unparsed: Vec<(Definition, Unparsed)>,
    pub constants: Vec<Constant>,
}

/// A name that is given a value outside functions: a macro, an enumerator, or a variable with an initialiser.
#[derive(Debug)]
pub struct Constant {
    pub name: Name,
    /// From the `#` or the name to the end of the value.
    pub span: Span,
    pub parameters: Vec<Name>,
    /// Its tokens.
    pub value: Vec<Span>,
}

impl Fact for Definition {
    fn describe(&self, _: &Board) -> String {
        format!("function {} at {}:{}", self.name, self.file.path.display(), self.file.line(self.span.start))
    }
}

impl Fact for Parsed {
    fn describe(&self, _: &Board) -> String {
        let Function { statements, skipped, .. } = &*self.function;
        format!("syntax: {} statements, {} skipped, {} helpers", statements.len(), skipped.len(), self.helpers.len())
    }
}

impl Fact for Unparsed {
    fn describe(&self, _: &Board) -> String {
        format!("cannot be parsed: {}", self.cause)
    }
}

impl Fact for ProgramFile {
    fn describe(&self, _: &Board) -> String {
        format!("file {}", self.0.path.display())
    }
}

impl Fact for Unit {
    fn describe(&self, _: &Board) -> String {
        format!("{} functions of {}", self.functions.len(), self.file.path.display())
    }
}
