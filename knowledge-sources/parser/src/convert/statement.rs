//! Statements.

use plansight_model::source::Span;
use plansight_model::syntax::{ExprId, Stmt, StmtId, StmtKind};
use plansight_text::{Kind, Tokens};

use super::{Converter, DEEPEST, NodeId};
use crate::outline::Role;
use crate::tree::Shape;

impl Converter<'_> {
    pub(super) fn statement(&mut self, node: NodeId) -> StmtId {
        self.depth += 1;
        let span = self.span(node);
        let converted = (self.depth < DEEPEST).then(|| self.statement_kind(node)).flatten();
        let (kind, header) = converted.unwrap_or_else(|| (StmtKind::Opaque(self.skip(node)), None));
        self.depth -= 1;
        self.function.statements.push(Stmt { kind, span, header: header.unwrap_or(span) })
    }

    /// With its header, if it has parts.
    fn statement_kind(&mut self, node: NodeId) -> Option<(StmtKind, Option<Span>)> {
        let first = self.token(self.nodes[node].first)?;
        let kind = match self.nodes[node].shape {
            Shape::Block => StmtKind::Block(self.in_block(node, |converter| {
                let children: Vec<_> = converter.children(node).collect();
                children.into_iter().map(|child| converter.statement(child)).collect()
            })),
            Shape::Declaration => self.declaration(node),
            Shape::ExpressionStatement if self.exactly::<0>(node).is_some() => StmtKind::Empty,
            Shape::ExpressionStatement => self.expression_statement(self.exactly::<1>(node)?[0]),
            Shape::Return if self.exactly::<0>(node).is_some() => StmtKind::Return(None),
            Shape::Return => StmtKind::Return(Some(self.expression(self.exactly::<1>(node)?[0]))),
            Shape::Jump => match first.kind {
                Kind::Break => StmtKind::Break,
                Kind::Continue => StmtKind::Continue,
                _ => StmtKind::Goto(self.token(self.nodes[node].first + 1)?.name()),
            },
            Shape::Do => {
                let [body, condition] = self.exactly(node)?;
                let header = self.span_of_tokens(self.token_range(body).end, self.token_range(condition).end);
                let body = self.statement(body);
                return Some((StmtKind::DoWhile { body, condition: self.expression(condition) }, header));
            }
            shape => {
                let (kind, body) = match shape {
                    Shape::If => self.conditional(node)?,
                    Shape::While => self.governed(node, first.kind)?,
                    Shape::For => self.in_block(node, |converter| converter.for_loop(node))?,
                    Shape::Labelled => {
                        let [marked] = self.exactly(node)?;
                        let body = self.statement(marked);
                        match first.kind {
                            Kind::Default => (StmtKind::Case { value: None, last: None, body }, marked),
                            _ => (StmtKind::Label { name: first.name(), body }, marked),
                        }
                    }
                    _ => return None,
                };
                return Some((kind, self.span_of_tokens(self.token_range(node).start, self.token_range(body).start)));
            }
        };
        Some((kind, None))
    }

    fn span_of_tokens(&self, start: usize, end: usize) -> Option<Span> {
        let tokens = self.tokens.get(start..end)?;
        Some(tokens.first()?.span.join(tokens.last()?.span))
    }

    fn in_block<T>(&mut self, node: NodeId, convert: impl FnOnce(&mut Self) -> T) -> T {
        let (block, outer_end) = (self.scope.enter(), self.block_end);
        self.block_end = self.span(node).end;
        let result = convert(self);
        self.scope.leave(block);
        self.block_end = outer_end;
        result
    }

    fn expression_statement(&mut self, value: NodeId) -> StmtKind {
        match (self.nodes[value].shape, self.pieces[self.nodes[value].first].role) {
            (Shape::Atom, Role::Unreadable) => StmtKind::Opaque(self.skip(value)),
            (Shape::Atom, Role::Opaque) => StmtKind::Opaque(self.variables_in(self.token_range(value))),
            _ => StmtKind::Expr(self.expression(value)),
        }
    }

    /// Each of these also returns the node at which the header ends.
    fn conditional(&mut self, node: NodeId) -> Option<(StmtKind, NodeId)> {
        let (condition, then, otherwise) = match self.exactly(node) {
            Some([condition, then]) => (condition, then, None),
            None => self.exactly(node).map(|[condition, then, otherwise]| (condition, then, Some(otherwise)))?,
        };
        let kind = StmtKind::If {
            condition: self.expression(condition),
            then: self.statement(then),
            otherwise: otherwise.map(|otherwise| self.statement(otherwise)),
        };
        Some((kind, then))
    }

    /// All that the outline writes as `while`.
    fn governed(&mut self, node: NodeId, keyword: Kind) -> Option<(StmtKind, NodeId)> {
        let [parenthesised, governed] = self.exactly(node)?;
        let [head] = self.exactly(parenthesised)?;
        let range =
            self.exactly(head).filter(|&[low, _]| self.tokens.kind(self.token_range(low).end) == Kind::Ellipsis);
        let value = self.expression(range.map_or(head, |[low, _]| low));
        let last = range.map(|[_, high]| self.expression(high));
        let body = self.statement(governed);
        let kind = match keyword {
            Kind::While => StmtKind::While { condition: value, body },
            Kind::Switch => StmtKind::Switch { value, body },
            Kind::Case => StmtKind::Case { value: Some(value), last, body },
            _ => StmtKind::MacroLoop { call: value, body },
        };
        Some((kind, governed))
    }

    fn for_loop(&mut self, node: NodeId) -> Option<(StmtKind, NodeId)> {
        let [init, condition, step, body] = self.exactly(node)?;
        let init = if self.nodes[init].shape == Shape::Declaration {
            Some(self.statement(init))
        } else {
            self.depth += 1;
            let value = self.clause(init);
            self.depth -= 1;
            let span = self.span(init).join(self.token(self.nodes[init].last + 1)?.span);
            value.map(|value| self.function.statements.push(Stmt { kind: StmtKind::Expr(value), span, header: span }))
        };
        let (condition, step) = (self.clause(condition), self.clause(step));
        Some((StmtKind::For { init, condition, step, body: self.statement(body) }, body))
    }

    fn clause(&mut self, node: NodeId) -> Option<ExprId> {
        self.nodes[node].span.map(|_| self.expression(node))
    }
}
