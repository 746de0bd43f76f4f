//! Syntax to normal form.
//!
//! Statements and expressions are lowered in one walk, which also inlines helpers. Then `goto`s become loops and
//! scopes, and linear recursion becomes a loop.

mod builder;
mod expressions;
mod gotos;
mod inlining;
mod loops;
mod recursion;
mod statements;
mod switches;

use std::sync::Arc;

use plansight_model::Name;
use plansight_model::normal::{self, ExprId, Label, VarId};
use plansight_model::source::Span;
use plansight_model::syntax::{self, Parsed};
use rustc_hash::{FxHashMap, FxHashSet};

use builder::Builder;

pub fn normalise(parsed: &Parsed) -> normal::Function {
    let function = &*parsed.function;
    let mut lowering = Lowering {
        out: Builder::new(function),
        helpers: &parsed.helpers,
        frame: Frame::new(function),
        callers: Vec::new(),
        inlined_expressions: 0,
        repetitions: inlining::calls_itself(function).into(),
    };
    lowering.statement(function.body);
    let mut out = lowering.out;
    let body = std::mem::take(&mut out.block);
    let body = gotos::structure(&mut out, body);
    let body = recursion::into_loop(&mut out, body);
    loops::find_tests(&mut out);
    out.finish(body)
}

struct Lowering<'a> {
    out: Builder,
    helpers: &'a [Arc<syntax::Function>],
    frame: Frame<'a>,
    /// The frames that wait while a helper is inlined.
    callers: Vec<Frame<'a>>,
    inlined_expressions: usize,
    /// How many loops are around what is being lowered. Recursion counts as one.
    repetitions: usize,
}

/// The state of lowering one body: the function's own, or a helper's.
struct Frame<'a> {
    function: &'a syntax::Function,
    call: Option<InlinedCall>,
    breaks_to: Option<Label>,
    continues_to: Option<Jump>,
    labels: FxHashMap<Name, Label>,
    /// Gathered at the first `goto`.
    declared_labels: Option<FxHashSet<&'a Name>>,
    /// For a switch whose cases sit inside other statements.
    case_labels: FxHashMap<syntax::StmtId, Label>,
}

/// How a helper's body is joined to its caller.
struct InlinedCall {
    /// The helper may be from another file, so all of its nodes take the call's span.
    span: Span,
    variables: Vec<VarId>,
    result: Option<ExprId>,
    exit: Label,
}

/// What `continue` means: in `do { } while (0)`, which is no loop, it leaves a scope.
#[derive(Clone, Copy)]
enum Jump {
    Continue(Label),
    Break(Label),
}

impl<'a> Frame<'a> {
    fn new(function: &'a syntax::Function) -> Self {
        let (labels, case_labels) = Default::default();
        Self { function, call: None, breaks_to: None, continues_to: None, labels, declared_labels: None, case_labels }
    }

    fn variable(&self, var: VarId) -> VarId {
        self.call.as_ref().map_or(var, |call| call.variables[var.index()])
    }

    fn span(&self, span: Span) -> Span {
        self.call.as_ref().map_or(span, |call| call.span)
    }
}

impl Lowering<'_> {
    /// Says which source statement the statements that follow come from.
    fn at(&mut self, span: Span) {
        if self.frame.call.is_none() {
            self.out.span = span;
        }
    }

    /// Lowers something into a block of its own.
    fn nested<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> (normal::Block, T) {
        let (outer, span) = (std::mem::take(&mut self.out.block), self.out.span);
        let result = lower(self);
        self.out.span = span;
        (std::mem::replace(&mut self.out.block, outer), result)
    }
}
