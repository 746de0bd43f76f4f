//! Turns tree-sitter's tree into the model's, resolving names and working out types on the way.

mod declaration;
mod expression;
mod initialiser;
mod operand;
mod statement;

use std::ops::Range;

use bumpalo::Bump;
use plansight_model::source::Span;
use plansight_model::syntax::{Expr, ExprId, ExprKind, Function, MAX_DEPTH, StmtId, VarId};
use plansight_model::types::Type;
use plansight_text::Token;
use rustc_hash::FxHashMap;

use crate::declare::{Reader, Scope};
use crate::index::FunctionEntry;
use crate::outline::{Outline, Piece};
use crate::preprocess::{Expansion, View};
use crate::tree::{self, Node, Shape};

/// A node's place in the flat tree.
type NodeId = usize;

/// The depth at which conversion stops. The margin is for the few nodes that are made without descending.
const DEEPEST: usize = MAX_DEPTH - 8;

/// `body` is the place of the body's opening brace.
pub fn function<'a>(
    view: &'a View,
    entry: &FunctionEntry,
    tokens: &'a [Token<'a>],
    body: usize,
    expansion: Expansion,
    arena: &'a Bump,
) -> Option<Function> {
    let scope = Scope::new(Some((view, view.file())));
    let mut converter = Converter {
        view,
        tokens,
        pieces: Vec::new(),
        nodes: Vec::new(),
        scope: if expansion == Expansion::All { scope } else { scope.unexpanded(arena) },
        outer_names: FxHashMap::default(),
        folds_constants: expansion == Expansion::All,
        block_end: entry.span.end,
        depth: 0,
        function: Function {
            name: entry.name.clone(),
            span: entry.span,
            returns: Type::Unknown,
            parameters: Vec::new(),
            variables: Default::default(),
            expressions: Default::default(),
            statements: Default::default(),
            body: StmtId::new(0),
            skipped: Vec::new(),
        },
    };
    converter.header(entry.parameters_at, body);
    let outline = Outline::new(tokens, body, view, &mut converter.scope);
    converter.nodes = tree::parse(&outline, tokens);
    converter.pieces = outline.pieces;
    converter.nodes.first().filter(|root| root.shape == Shape::Block && root.next == converter.nodes.len())?;
    converter.function.expressions.reserve(converter.nodes.len());
    converter.function.body = converter.statement(0);
    converter.function.expressions.shrink_to_fit();
    Some(converter.function)
}

struct Converter<'a> {
    view: &'a View<'a>,
    tokens: &'a [Token<'a>],
    pieces: Vec<Piece>,
    nodes: Vec<Node>,
    scope: Scope<'a>,
    /// What the names from outside the function have turned out to be.
    outer_names: FxHashMap<&'a [u8], operand::Outer>,
    /// Whether a `const` global reads as its value.
    folds_constants: bool,
    block_end: u32,
    depth: usize,
    function: Function,
}

impl<'a> Converter<'a> {
    fn children(&self, parent: NodeId) -> impl Iterator<Item = NodeId> {
        let end = self.nodes[parent].next;
        let within = move |node: NodeId| (node < end).then_some(node);
        std::iter::successors(within(parent + 1), move |&child| within(self.nodes[child].next))
    }

    /// A node's children, if there are just so many.
    fn exactly<const N: usize>(&self, parent: NodeId) -> Option<[NodeId; N]> {
        let (mut children, mut found) = (self.children(parent), [0; N]);
        for slot in &mut found {
            *slot = children.next()?;
        }
        children.next().is_none().then_some(found)
    }

    fn token_range(&self, node: NodeId) -> Range<usize> {
        self.pieces[self.nodes[node].first].tokens.start..self.pieces[self.nodes[node].last].tokens.end
    }

    /// The first token of a piece.
    fn token(&self, piece: usize) -> Option<&'a Token<'a>> {
        self.tokens.get(self.pieces.get(piece)?.tokens.start)
    }

    /// A node that stands for no tokens lies just after the one before it.
    fn span(&self, node: NodeId) -> Span {
        self.nodes[node].span.unwrap_or_else(|| {
            let end = self.tokens[self.token_range(node).start.saturating_sub(1)].span.end;
            Span { start: end, end }
        })
    }

    fn reader(&mut self, range: Range<usize>) -> Reader<'_, 'a> {
        Reader::new(&self.tokens[range], &mut self.scope)
    }

    fn add(&mut self, kind: ExprKind, ty: Type, span: Span) -> ExprId {
        self.function.expressions.push(Expr { kind, ty, span })
    }

    fn type_of(&self, expression: ExprId) -> &Type {
        &self.function.expressions[expression].ty
    }

    /// Counts a node as skipped, and returns the variables that it names.
    fn skip(&mut self, node: NodeId) -> Vec<VarId> {
        self.function.skipped.push(self.span(node));
        self.variables_in(self.token_range(node))
    }
}
