//! Expressions that have parts.

use plansight_model::operator::{BinaryOp, UnaryOp};
use plansight_model::syntax::{ExprId, ExprKind, StmtKind};
use plansight_model::types::Type;
use plansight_text::{Kind, Tokens};

use super::{Converter, DEEPEST, NodeId};
use crate::declare::typing;
use crate::outline::Role;
use crate::tree::Shape;

impl Converter<'_> {
    fn without_parentheses(&self, mut node: NodeId) -> NodeId {
        while self.nodes[node].shape == Shape::Parenthesised
            && let Some([inner]) = self.exactly(node)
            && self.nodes[inner].shape != Shape::Block
        {
            node = inner;
        }
        node
    }

    pub(super) fn expression(&mut self, node: NodeId) -> ExprId {
        let node = self.without_parentheses(node);
        self.depth += 1;
        let converted = (self.depth < DEEPEST).then(|| self.by_shape(node)).flatten();
        self.depth -= 1;
        converted.unwrap_or_else(|| {
            let variables = self.skip(node);
            self.add(ExprKind::Opaque(variables), Type::Unknown, self.span(node))
        })
    }

    fn by_shape(&mut self, node: NodeId) -> Option<ExprId> {
        let (kind, ty) = match self.nodes[node].shape {
            Shape::Atom => self.operand(node)?,
            Shape::Prefix => self.prefix(node)?,
            Shape::Binary | Shape::Assignment | Shape::Comma | Shape::Index => self.infix(node)?,
            Shape::Member => self.postfix(node)?,
            Shape::Conditional => self.select(node)?,
            Shape::Call if self.token(self.nodes[node + 1].last)?.kind == Kind::Generic => return self.generic(node),
            Shape::Call => self.call(node)?,
            Shape::Cast => {
                let [ty, value] = self.exactly(node)?;
                let ty = self.reader(self.token_range(ty)).type_name();
                (ExprKind::Cast(self.expression(value)), ty)
            }
            Shape::CompoundLiteral => {
                let [ty, list] = self.exactly(node)?;
                let ty = self.reader(self.token_range(ty)).type_name();
                self.list(list, &ty)
            }
            Shape::Parenthesised => {
                let block = self.statement(self.exactly::<1>(node)?[0]);
                let statements = &self.function.statements;
                let StmtKind::Block(inner) = &statements[block].kind else { return None };
                let ty = match inner.last().map(|&last| &statements[last].kind) {
                    Some(&StmtKind::Expr(value)) => typing::decayed(self.type_of(value)),
                    _ => Type::Void,
                };
                (ExprKind::Statements(block), ty)
            }
            _ => return None,
        };
        Some(self.add(kind, ty, self.span(node)))
    }

    fn prefix(&mut self, node: NodeId) -> Option<(ExprKind, Type)> {
        let [operand] = self.exactly(node)?;
        let operator = self.token(self.nodes[node].first)?.kind;
        let (expressions, statements) = (self.function.expressions.len(), self.function.statements.len());
        // A constant whose address is taken has to stay a variable.
        let folds = self.folds_constants;
        self.folds_constants &= operator != Kind::Operator(BinaryOp::BitAnd)
            || self.nodes[self.without_parentheses(operand)].shape != Shape::Atom;
        let value = self.expression(operand);
        self.folds_constants = folds;
        let ty = self.type_of(value);
        let unary = |op| (ExprKind::Unary(op, value), typing::unary(op, ty));
        Some(match operator {
            Kind::Not => unary(UnaryOp::Not),
            Kind::Tilde => unary(UnaryOp::Complement),
            Kind::Operator(BinaryOp::Sub) => unary(UnaryOp::Negate),
            Kind::Operator(BinaryOp::Add) => (ExprKind::Cast(value), ty.promoted()),
            Kind::Operator(BinaryOp::BitAnd) => (ExprKind::AddressOf(value), ty.clone().pointer_to()),
            Kind::STAR => (ExprKind::Deref(value), typing::dereferenced(ty)),
            Kind::Step(op) => (ExprKind::Step { op, target: value, postfix: false }, ty.clone()),
            Kind::Sizeof => {
                // The operand is never evaluated, so only its type is kept.
                let ty = ty.clone();
                self.function.expressions.truncate(expressions);
                self.function.statements.truncate(statements);
                (ExprKind::SizeOf(ty), Type::SIZE)
            }
            _ => return None,
        })
    }

    fn infix(&mut self, node: NodeId) -> Option<(ExprKind, Type)> {
        let [left, right] = self.exactly(node)?;
        let operator = self.token(self.nodes[left].last + 1)?.kind;
        let (left, right) = (self.expression(left), self.expression(right));
        let (left_type, right_type) = (self.type_of(left), self.type_of(right));
        Some(match operator {
            Kind::Operator(op) => (ExprKind::Binary(op, left, right), typing::binary(op, left_type, right_type)),
            Kind::Assign(op) => (ExprKind::Assign { op, target: left, value: right }, left_type.clone()),
            Kind::Comma => (ExprKind::Comma(left, right), typing::decayed(right_type)),
            Kind::OpenBracket => (ExprKind::Index(left, right), typing::indexed(left_type, right_type)),
            _ => return None,
        })
    }

    /// A member, or `++` or `--` after an operand.
    fn postfix(&mut self, node: NodeId) -> Option<(ExprKind, Type)> {
        let [base] = self.exactly(node)?;
        let (operator, field) = (self.token(self.nodes[base].last + 1)?.kind, self.token(self.nodes[node].last)?);
        let base = self.expression(base);
        Some(match operator {
            Kind::Step(op) => (ExprKind::Step { op, target: base, postfix: true }, self.type_of(base).clone()),
            _ => {
                let ty = self.scope.member(self.type_of(base), field);
                (ExprKind::Member { base, field: field.name(), arrow: operator == Kind::Arrow }, ty)
            }
        })
    }

    fn select(&mut self, node: NodeId) -> Option<(ExprKind, Type)> {
        let (condition, then, otherwise) = match self.exactly(node) {
            Some([condition, then, otherwise]) => (condition, Some(then), otherwise),
            None => self.exactly(node).map(|[condition, otherwise]| (condition, None, otherwise))?,
        };
        let condition = self.expression(condition);
        let (then, otherwise) = (then.map(|then| self.expression(then)), self.expression(otherwise));
        let ty = typing::select(self.type_of(then.unwrap_or(condition)), self.type_of(otherwise));
        Some((ExprKind::Select { condition, then, otherwise }, ty))
    }

    fn call(&mut self, node: NodeId) -> Option<(ExprKind, Type)> {
        let children: Vec<_> = self.children(node).collect();
        let (&callee, arguments) = children.split_first()?;
        let callee = self.expression(callee);
        let last_is_type = arguments.last().is_some_and(|&last| self.pieces[self.nodes[last].first].role == Role::Type);
        let arguments: Vec<_> = arguments.iter().map(|&argument| self.expression(argument)).collect();
        let ty = match (&self.function.expressions[callee].kind, &arguments[..]) {
            (ExprKind::Function(name), &[_, ty]) if last_is_type && name.ends_with("va_arg") => {
                self.type_of(ty).clone()
            }
            _ => typing::called(self.type_of(callee)),
        };
        Some((ExprKind::Call { callee, arguments }, ty))
    }

    /// `_Generic` is the association that it selects, where the type that decides is known.
    fn generic(&mut self, node: NodeId) -> Option<ExprId> {
        let children: Vec<_> = self.children(node).collect();
        let [_, control, associations @ ..] = &children[..] else { return None };
        let (expressions, statements) = (self.function.expressions.len(), self.function.statements.len());
        let control = self.expression(*control);
        let wanted = typing::decayed(self.type_of(control));
        self.function.expressions.truncate(expressions);
        self.function.statements.truncate(statements);
        let (mut selected, mut default) = (None, None);
        for &association in associations {
            let start = self.pieces[self.nodes[association].first - 1].tokens.end;
            let colon = self.token_range(association).start.saturating_sub(1).max(start);
            if self.tokens.kind(start) == Kind::Default {
                default = Some(association);
            } else if self.reader(start..colon).type_name() == wanted {
                selected = selected.or(Some(association));
            }
        }
        Some(match selected.or(default).filter(|_| wanted != Type::Unknown) {
            Some(association) => self.expression(association),
            None => {
                let variables = self.variables_in(self.token_range(node));
                self.add(ExprKind::Opaque(variables), Type::Unknown, self.span(node))
            }
        })
    }
}
