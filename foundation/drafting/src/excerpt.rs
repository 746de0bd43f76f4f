//! Chooses the statements that a draft is made of.

use std::ops::RangeInclusive;

use plansight_model::source::{SourceFile, Span};
use plansight_model::syntax::{ExprId, ExprKind, Function, Parsed, StmtId, StmtKind};

use crate::tree;

/// A run of statements of one block.
#[derive(Clone)]
pub struct Excerpt<'a> {
    pub(crate) parsed: &'a Parsed,
    pub(crate) file: &'a SourceFile,
    pub(crate) statements: Vec<StmtId>,
    /// The rest of the block.
    pub(crate) after: Vec<StmtId>,
    /// The statement that a loop is wanted for, so that its other work is left out.
    pub(crate) focus: Option<StmtId>,
}

impl<'a> Excerpt<'a> {
    /// The outermost statements that lie within some lines, in the first block that has any.
    pub fn within(parsed: &'a Parsed, file: &'a SourceFile, lines: RangeInclusive<u32>) -> Option<Self> {
        let function = &*parsed.function;
        let is_within = |&id: &StmtId| {
            let own = file.lines(function.statements[id].span);
            lines.contains(own.start()) && lines.contains(own.end())
        };
        blocks(function).find_map(|block| {
            let (first, last) = (block.iter().position(is_within)?, block.iter().rposition(is_within)?);
            Some(Self::of(parsed, file, &block, first..=last))
        })
    }

    /// The loop that starts at a line or, failing that, the innermost one around it.
    pub fn loop_at(parsed: &'a Parsed, file: &'a SourceFile, line: u32) -> Option<Self> {
        let around = Self::loops(parsed, file).into_iter().filter(|it| it.lines().contains(&line));
        around.min_by_key(|it| match *it.lines().start() == line {
            true => (0, it.span().start as usize),
            false => (1, it.span().range().len()),
        })
    }

    pub fn loops(parsed: &'a Parsed, file: &'a SourceFile) -> Vec<Self> {
        Self::single(parsed, file, |id| tree::is_loop(&parsed.function, id))
    }

    /// The conditionals that do several things, and hold no loop.
    pub fn conditionals(parsed: &'a Parsed, file: &'a SourceFile) -> Vec<Self> {
        let function = &*parsed.function;
        let is_store =
            |&it: &ExprId| matches!(function.expressions[it].kind, ExprKind::Assign { .. } | ExprKind::Step { .. });
        Self::single(parsed, file, |id| {
            matches!(function.statements[id].kind, StmtKind::If { .. })
                && tree::statements(function, &[id]).into_iter().all(|it| !tree::is_loop(function, it))
                && tree::expressions_in(function, &[id]).into_iter().filter(is_store).count() > 1
        })
    }

    fn single(parsed: &'a Parsed, file: &'a SourceFile, is_wanted: impl Fn(StmtId) -> bool) -> Vec<Self> {
        let of_block = |block: Vec<StmtId>| {
            let wanted = (0..block.len()).filter(|&at| is_wanted(block[at]));
            wanted.map(|at| Self::of(parsed, file, &block, at..=at)).collect::<Vec<_>>()
        };
        blocks(&parsed.function).flat_map(of_block).collect()
    }

    fn of(parsed: &'a Parsed, file: &'a SourceFile, block: &[StmtId], run: RangeInclusive<usize>) -> Self {
        let after = block[run.end() + 1..].to_vec();
        Self { parsed, file, statements: block[run].to_vec(), after, focus: None }
    }

    /// The loop that does the work of a loop which holds just one other.
    pub fn inner_loop(&self) -> Option<Self> {
        let is_inside = |it: &Self| self.span().contains(it.span()) && it.anchor() != self.anchor();
        let mut inside = Self::loops(self.parsed, self.file).into_iter().filter(is_inside);
        inside.next().filter(|_| inside.next().is_none() && self.statements.len() == 1 && self.focus.is_none())
    }

    /// Only what the assignment or call on a line needs, if the line has one.
    pub fn for_line(self, line: u32) -> Self {
        let function = self.function();
        let is_there = |&id: &StmtId| {
            let statement = &function.statements[id];
            matches!(statement.kind, StmtKind::Expr(_)) && self.file.lines(statement.span).contains(&line)
        };
        let focus = tree::statements(function, &self.statements).into_iter().rfind(is_there);
        Self { focus: focus.filter(|_| line > *self.lines().start()), ..self }
    }

    pub(crate) fn function(&self) -> &'a Function {
        &self.parsed.function
    }

    pub fn span(&self) -> Span {
        self.statements.iter().map(|&it| self.function().statements[it].span).reduce(Span::join).unwrap_or_default()
    }

    pub fn lines(&self) -> RangeInclusive<u32> {
        self.file.lines(self.span())
    }

    /// How many expressions it has, with its macros expanded.
    pub fn size(&self) -> usize {
        tree::expressions_in(self.function(), &self.statements).len()
    }

    /// The header of its last outermost loop, at which a plan of it is found.
    pub fn anchor(&self) -> Option<Span> {
        let function = self.function();
        let last_in =
            |&root: &StmtId| tree::statements(function, &[root]).into_iter().find(|&it| tree::is_loop(function, it));
        self.statements.iter().rev().find_map(last_in).map(|it| function.statements[it].header)
    }

    /// It comes from a macro, which has a name for it already.
    pub fn is_one_macro(&self) -> bool {
        let function = self.function();
        let inside = tree::children(function, self.statements[0]);
        inside.last().is_some_and(|&it| function.statements[it].span.start <= self.span().start)
    }

    /// It is the whole of a function that calls itself.
    pub(crate) fn recurs(&self) -> bool {
        let function = self.function();
        tree::children(function, function.body) == self.statements
            && (tree::expressions_in(function, &self.statements).into_iter())
                .any(|it| tree::callee(function, it) == Some(&function.name))
    }

    /// What it holds that a plan cannot.
    pub(crate) fn obstacle(&self) -> Option<&'static str> {
        let function = self.function();
        let of_statement = |id: StmtId| match function.statements[id].kind {
            StmtKind::Opaque(_) => Some("it holds assembly, or text that cannot be read"),
            StmtKind::MacroLoop { .. } => Some("it loops by a macro whose definition cannot be found"),
            _ => None,
        };
        let of_expression = |id: ExprId| match function.expressions[id].kind {
            ExprKind::Opaque(ref variables) if !variables.is_empty() => {
                Some("it holds an expression whose value cannot be known")
            }
            ExprKind::Statements(_) => Some("it holds statements inside an expression"),
            ExprKind::List(_) => Some("it holds an initialiser list"),
            _ => None,
        };
        (tree::statements(function, &self.statements).into_iter().find_map(of_statement))
            .or_else(|| tree::expressions_in(function, &self.statements).into_iter().find_map(of_expression))
    }
}

/// Each list of statements that run in turn, outer ones first. A branch or a body without braces is a list of one.
fn blocks(function: &Function) -> impl Iterator<Item = Vec<StmtId>> {
    tree::statements(function, &[function.body]).into_iter().flat_map(|id| {
        let inside = tree::children(function, id);
        let is_block = |id: StmtId| matches!(function.statements[id].kind, StmtKind::Block(_));
        match is_block(id) {
            true => vec![inside],
            false => inside.into_iter().filter(|&it| !is_block(it)).map(|it| vec![it]).collect(),
        }
    })
}
