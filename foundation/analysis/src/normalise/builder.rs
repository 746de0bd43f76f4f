//! A normal form under construction.

use index_vec::IndexVec;
use plansight_model::normal::{
    Block, Expr, ExprId, ExprKind, Function, Label, Stmt, StmtId, StmtKind, Storage, VarId, Variable,
};
use plansight_model::operator::{BinaryOp, UnaryOp};
use plansight_model::source::Span;
use plansight_model::syntax;
use plansight_model::types::Type;

pub struct Builder {
    /// Until `finish`, its statements are in no order and their links are unset.
    pub function: Function,
    /// Where `emit` puts statements.
    pub block: Block,
    /// The source statement that is being lowered.
    pub span: Span,
    pub inlined: bool,
    /// How many jumps name each label.
    pub jumps: IndexVec<Label, u32>,
}

impl Builder {
    pub fn new(source: &syntax::Function) -> Self {
        let function = Function {
            name: source.name.clone(),
            span: source.span,
            returns: source.returns.clone(),
            parameters: source.parameters.clone(),
            variables: source.variables.clone(),
            expressions: IndexVec::with_capacity(source.expressions.len() * 3 / 2),
            statements: IndexVec::with_capacity(source.statements.len() * 3 / 2),
            body: Block::new(),
            helper_calls: Vec::new(),
            goto_labels: Vec::new(),
        };
        Self { function, block: Block::new(), span: source.span, inlined: false, jumps: IndexVec::new() }
    }

    pub fn label(&mut self) -> Label {
        self.jumps.push(0)
    }

    pub fn kind(&self, statement: StmtId) -> &StmtKind {
        &self.function.statements[statement].kind
    }

    pub fn statement(&mut self, kind: StmtKind) -> StmtId {
        if let StmtKind::Break(label) | StmtKind::Continue(label) | StmtKind::Goto(label) = kind {
            self.jumps[label] += 1;
        }
        let end = StmtId::new(0);
        self.function.statements.push(Stmt { kind, span: self.span, parent: None, end, inlined: self.inlined })
    }

    pub fn emit(&mut self, kind: StmtKind) {
        let statement = self.statement(kind);
        self.block.push(statement);
    }

    pub fn assign(&mut self, target: ExprId, value: ExprId) {
        self.emit(StmtKind::Assign { target, value });
    }

    /// `if (condition) jump`
    pub fn jump_if(&mut self, condition: ExprId, jump: StmtKind) {
        let then = vec![self.statement(jump)];
        self.emit(StmtKind::If { condition, then, otherwise: Block::new() });
    }

    /// Emits a block that `label` leaves; as bare statements if nothing leaves it early.
    pub fn scope(&mut self, label: Label, mut body: Block) {
        self.drop_final_jumps(&mut body, label);
        if self.jumps[label] == 0 {
            self.block.append(&mut body);
        } else {
            self.emit(StmtKind::Scope { label, body });
        }
    }

    /// A jump to the end of a block does nothing where it is the last thing in it.
    fn drop_final_jumps(&mut self, block: &mut Block, label: Label) {
        let Some(&last) = block.last() else { return };
        match &mut self.function.statements[last].kind {
            StmtKind::Break(to) if *to == label => {
                self.jumps[label] -= 1;
                block.pop();
            }
            StmtKind::If { .. } => self.edit_blocks(last, |out, inner| out.drop_final_jumps(inner, label)),
            _ => {}
        }
    }

    /// Lets `edit` change each block of a statement while it has the builder too.
    pub fn edit_blocks(&mut self, statement: StmtId, mut edit: impl FnMut(&mut Self, &mut Block)) {
        let mut kind = std::mem::replace(&mut self.function.statements[statement].kind, StmtKind::Return(None));
        kind.blocks_mut().for_each(|block| edit(self, block));
        self.function.statements[statement].kind = kind;
    }

    /// Calls `visit` on each statement of a block, and all that they contain.
    pub fn walk(&self, block: &[StmtId], visit: &mut impl FnMut(StmtId, &StmtKind)) {
        for &statement in block {
            visit(statement, self.kind(statement));
            self.kind(statement).blocks().for_each(|inner| self.walk(inner, visit));
        }
    }

    pub fn expr(&mut self, kind: ExprKind, ty: Type, span: Span) -> ExprId {
        self.function.expressions.push(Expr { kind, ty, span })
    }

    pub fn get(&self, expr: ExprId) -> &Expr {
        &self.function.expressions[expr]
    }

    pub fn int(&mut self, value: i64) -> ExprId {
        self.expr(ExprKind::Int(value), Type::INT, self.span)
    }

    pub fn var(&mut self, var: VarId, span: Span) -> ExprId {
        self.expr(ExprKind::Var(var), self.function.variables[var].ty.clone(), span)
    }

    pub fn binary(&mut self, op: BinaryOp, left: ExprId, right: ExprId) -> ExprId {
        let (a, b) = (self.get(left), self.get(right));
        let ty = match op {
            BinaryOp::And | BinaryOp::Or => Type::INT,
            BinaryOp::Shl | BinaryOp::Shr => a.ty.promoted(),
            _ if op.is_comparison() => Type::INT,
            _ if a.ty.element().is_some() => decayed(&a.ty),
            _ if b.ty.element().is_some() => decayed(&b.ty),
            _ => a.ty.common(&b.ty),
        };
        let span = if self.inlined { a.span } else { a.span.join(b.span) };
        self.expr(ExprKind::Binary(op, left, right), ty, span)
    }

    pub fn not(&mut self, operand: ExprId) -> ExprId {
        self.expr(ExprKind::Unary(UnaryOp::Not, operand), Type::INT, self.get(operand).span)
    }

    /// 1 where the operand is true, else 0.
    pub fn truth(&mut self, operand: ExprId) -> ExprId {
        let span = self.get(operand).span;
        let zero = self.expr(ExprKind::Int(0), Type::INT, span);
        self.expr(ExprKind::Binary(BinaryOp::Ne, operand, zero), Type::INT, span)
    }

    pub fn temporary(&mut self, ty: Type) -> VarId {
        let (name, storage) = (Default::default(), Storage::Temporary);
        self.function.variables.push(Variable { name, ty, storage, scope: self.span })
    }

    /// Keeps an expression's present value in a temporary.
    pub fn save(&mut self, value: ExprId) -> ExprId {
        let Expr { ty, span, .. } = self.get(value);
        let (ty, span) = (decayed(ty), *span);
        let temporary = self.temporary(ty);
        let saved = self.var(temporary, span);
        self.assign(saved, value);
        saved
    }

    /// Puts the statements in source order, and links them.
    pub fn finish(mut self, mut body: Block) -> Function {
        let mut ordered = IndexVec::with_capacity(self.function.statements.len());
        self.order(&mut body, None, &mut ordered);
        // Each statement that was moved has left its new id behind, as its parent.
        let Function { statements, helper_calls, .. } = &mut self.function;
        helper_calls.retain_mut(|call| statements[call.entry].parent.map(|moved| call.entry = moved).is_some());
        helper_calls.sort_by_key(|call| call.entry);
        Function { statements: ordered, body, ..self.function }
    }

    fn order(&mut self, block: &mut Block, parent: Option<StmtId>, ordered: &mut IndexVec<StmtId, Stmt>) {
        for id in block {
            let old = &mut self.function.statements[*id];
            let mut kind = std::mem::replace(&mut old.kind, StmtKind::Return(None));
            *id = ordered.push(Stmt { parent, ..old.clone() });
            old.parent = Some(*id);
            kind.blocks_mut().for_each(|inner| self.order(inner, Some(*id), ordered));
            ordered[*id].kind = kind;
            ordered[*id].end = ordered.next_idx();
        }
    }
}

/// The type that a value has once it is read.
pub fn decayed(ty: &Type) -> Type {
    match ty {
        Type::Array(element, _) => Type::Pointer(element.clone()),
        Type::Function(_) => ty.clone().pointer_to(),
        _ => ty.clone(),
    }
}
