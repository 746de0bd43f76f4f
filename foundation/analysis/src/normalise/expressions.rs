//! Lowers expressions: their effects become statements, and what is left is pure.

use plansight_model::normal::{Block, ExprId, ExprKind, StmtKind, VarId};
use plansight_model::operator::BinaryOp;
use plansight_model::syntax::{self, ExprKind as Syntax, Slot};
use plansight_model::types::Type;

use super::Lowering;
use super::builder::decayed;

/// A longer initialiser list is a table of data, which says nothing about what the code does.
const MAX_LIST_ITEMS: usize = 64;

impl Lowering<'_> {
    /// Emits an expression's effects, and returns what remains to be evaluated.
    pub(super) fn value(&mut self, id: syntax::ExprId) -> ExprId {
        let expr = &self.frame.function.expressions[id];
        let span = self.frame.span(expr.span);
        let kind = match &expr.kind {
            Syntax::Int(value) => ExprKind::Int(*value),
            Syntax::Float(value) => ExprKind::Float(*value),
            Syntax::Text(bytes) => ExprKind::Text(bytes.clone()),
            Syntax::Function(name) => ExprKind::Function(name.clone()),
            Syntax::SizeOf(ty) => ExprKind::SizeOf(ty.clone()),
            Syntax::Var(var) => ExprKind::Var(self.frame.variable(*var)),
            Syntax::Unary(op, operand) => ExprKind::Unary(*op, self.value(*operand)),
            Syntax::Deref(pointer) => ExprKind::Deref(self.value(*pointer)),
            Syntax::AddressOf(place) => ExprKind::AddressOf(self.value(*place)),
            Syntax::Cast(operand) => ExprKind::Cast(self.value(*operand)),
            Syntax::Index(array, index) => {
                let (array, index) = (self.value(*array), self.value(*index));
                ExprKind::Deref(self.out.binary(BinaryOp::Add, array, index))
            }
            Syntax::Member { base, field, arrow } => {
                let mut record = self.value(*base);
                if *arrow {
                    let pointer = self.out.get(record);
                    let (ty, span) = (pointer.ty.element().cloned().unwrap_or_default(), pointer.span);
                    record = self.out.expr(ExprKind::Deref(record), ty, span);
                }
                ExprKind::Field(record, field.clone())
            }
            &Syntax::Binary(op @ (BinaryOp::And | BinaryOp::Or), left, right) => {
                let left = self.value(left);
                match self.nested(|this| this.value(right)) {
                    (effects, right) if effects.is_empty() => ExprKind::Binary(op, left, right),
                    (effects, right) => {
                        let (right, decided) = (self.out.truth(right), self.out.int((op == BinaryOp::Or).into()));
                        let (rest, decided) = ((effects, right), (Block::new(), decided));
                        let arms = if op == BinaryOp::And { [rest, decided] } else { [decided, rest] };
                        self.choose(left, arms, &Type::INT)
                    }
                }
            }
            &Syntax::Binary(op, left, right) => ExprKind::Binary(op, self.value(left), self.value(right)),
            &Syntax::Select { condition, then, otherwise } => {
                let condition = self.value(condition);
                let then = self.nested(|this| then.map_or(condition, |it| this.value(it)));
                let otherwise = self.nested(|this| this.value(otherwise));
                if then.0.is_empty() && otherwise.0.is_empty() {
                    ExprKind::Select(condition, then.1, otherwise.1)
                } else {
                    self.choose(condition, [then, otherwise], &expr.ty)
                }
            }
            &Syntax::Assign { op, target, value } => {
                let target = self.value(target);
                if op.is_none() && self.is_variable(target) {
                    self.store(target, value);
                    return target;
                }
                let value = self.value(value);
                let value = op.map_or(value, |op| self.out.binary(op, target, value));
                return self.assign_for_value(target, value);
            }
            &Syntax::Step { op, target, postfix } => {
                let target = self.value(target);
                let before = postfix.then(|| self.out.save(target));
                let stepped = self.stepped(op, target);
                let Some(before) = before else { return self.assign_for_value(target, stepped) };
                self.out.assign(target, stepped);
                return before;
            }
            &Syntax::Comma(first, second) => {
                self.effects(first);
                return self.value(second);
            }
            Syntax::Call { .. } => {
                let result = self.out.temporary(decayed(&expr.ty));
                self.call(id, Some(result));
                ExprKind::Var(result)
            }
            Syntax::List(_) => {
                let literal = self.out.temporary(expr.ty.clone());
                let place = self.out.var(literal, span);
                self.store(place, id);
                return place;
            }
            Syntax::Statements(block) => return self.statements_value(*block),
            Syntax::Opaque(variables) => {
                if !variables.is_empty() {
                    self.opaque(variables);
                }
                ExprKind::Unknown
            }
        };
        self.out.expr(kind, expr.ty.clone(), span)
    }

    /// Emits the effects of an expression whose value is not used.
    pub(super) fn effects(&mut self, id: syntax::ExprId) {
        match self.frame.function.expressions[id].kind {
            Syntax::Assign { op: None, target, value } => {
                let target = self.value(target);
                self.store(target, value);
            }
            Syntax::Assign { op: Some(op), target, value } => {
                let (target, value) = (self.value(target), self.value(value));
                let value = self.out.binary(op, target, value);
                self.out.assign(target, value);
            }
            Syntax::Step { op, target, .. } => {
                let target = self.value(target);
                let stepped = self.stepped(op, target);
                self.out.assign(target, stepped);
            }
            Syntax::Comma(first, second) => {
                self.effects(first);
                self.effects(second);
            }
            Syntax::Cast(operand) => self.effects(operand),
            Syntax::Call { .. } => self.call(id, None),
            Syntax::Binary(BinaryOp::And, left, right) => self.branch(left, |this| this.effects(right), |_| {}),
            Syntax::Binary(BinaryOp::Or, left, right) => self.branch(left, |_| {}, |this| this.effects(right)),
            Syntax::Select { condition, then, otherwise } => {
                let then = |this: &mut Self| then.into_iter().for_each(|it| this.effects(it));
                self.branch(condition, then, |this| this.effects(otherwise));
            }
            _ => _ = self.value(id),
        }
    }

    /// Assigns or initialises a place.
    pub(super) fn store(&mut self, target: ExprId, value: syntax::ExprId) {
        let source = &self.frame.function.expressions[value];
        let place = self.out.get(target);
        match (&source.kind, &place.kind) {
            (Syntax::Call { .. }, &ExprKind::Var(var)) if source.ty == place.ty => self.call(value, Some(var)),
            (Syntax::List(items), &ExprKind::Var(var)) if items.len() > MAX_LIST_ITEMS => {
                self.out.emit(StmtKind::Opaque(vec![var]));
            }
            (Syntax::List(items), &ExprKind::Var(var)) if self.is_being_declared(var) => {
                self.out.emit(StmtKind::Clear(var));
                self.fill(target, items, var);
            }
            _ => {
                let value = self.value(value);
                self.out.assign(target, value);
            }
        }
    }

    /// A compound literal that is assigned later may read the variable, which then must not be cleared first.
    fn is_being_declared(&self, var: VarId) -> bool {
        let variable = &self.out.function.variables[var];
        variable.name.is_empty() || self.out.span.start <= variable.scope.start
    }

    fn fill(&mut self, aggregate: ExprId, items: &[(Slot, syntax::ExprId)], root: VarId) {
        for (slot, value) in items {
            let item = &self.frame.function.expressions[*value];
            let whole = self.out.get(aggregate).clone();
            let place = match slot {
                _ if matches!(item.kind, Syntax::Int(0)) => continue,
                _ if matches!(whole.ty, Type::Bool | Type::Int { .. } | Type::Float { .. } | Type::Pointer(_)) => {
                    aggregate
                }
                Slot::Index(index) => {
                    let index = self.out.int(i64::from(*index));
                    let address = self.out.binary(BinaryOp::Add, aggregate, index);
                    self.out.expr(ExprKind::Deref(address), whole.ty.element().cloned().unwrap_or_default(), whole.span)
                }
                Slot::Field(name) => {
                    self.out.expr(ExprKind::Field(aggregate, name.clone()), item.ty.clone(), whole.span)
                }
                Slot::Unknown => return self.out.emit(StmtKind::Opaque(vec![root])),
            };
            match &item.kind {
                Syntax::List(inner) => self.fill(place, inner, root),
                _ => self.store(place, *value),
            }
        }
    }

    fn call(&mut self, call: syntax::ExprId, result: Option<VarId>) {
        let expr = &self.frame.function.expressions[call];
        let Syntax::Call { callee, arguments } = &expr.kind else { return };
        let callee = self.value(*callee);
        let arguments: Vec<_> = arguments.iter().map(|&argument| self.value(argument)).collect();
        match self.helper(callee, arguments.len()) {
            Some(helper) => self.inline(helper, &arguments, result, self.frame.span(expr.span)),
            None => self.out.emit(StmtKind::Call { result, callee, arguments }),
        }
    }

    /// A conditional that leaves the value of the arm that it takes in a temporary.
    fn choose(&mut self, condition: ExprId, arms: [(Block, ExprId); 2], ty: &Type) -> ExprKind {
        let result = self.out.temporary(decayed(ty));
        let target = self.out.var(result, self.out.get(condition).span);
        let [then, otherwise] = arms.map(|(mut block, value)| {
            block.push(self.out.statement(StmtKind::Assign { target, value }));
            block
        });
        self.out.emit(StmtKind::If { condition, then, otherwise });
        ExprKind::Var(result)
    }

    fn stepped(&mut self, op: BinaryOp, target: ExprId) -> ExprId {
        let one = self.out.expr(ExprKind::Int(1), Type::INT, self.out.get(target).span);
        self.out.binary(op, target, one)
    }

    /// Reading the target again would be wrong where the assignment changes its address: `p->next = p->next->next`.
    fn assign_for_value(&mut self, target: ExprId, value: ExprId) -> ExprId {
        if self.is_variable(target) {
            self.out.assign(target, value);
            return target;
        }
        let temporary = self.out.temporary(self.out.get(target).ty.clone());
        let saved = self.out.var(temporary, self.out.get(value).span);
        self.out.assign(saved, value);
        self.out.assign(target, saved);
        saved
    }

    fn is_variable(&self, place: ExprId) -> bool {
        matches!(self.out.get(place).kind, ExprKind::Var(_))
    }
}
