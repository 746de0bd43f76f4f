//! Lowers statements.

use plansight_model::Name;
use plansight_model::normal::{self, Block, Expr, ExprKind, Label, StmtKind, Storage, VarId};
use plansight_model::operator::BinaryOp;
use plansight_model::source::Span;
use plansight_model::syntax::{self, ExprId, StmtId, StmtKind as Syntax};
use plansight_model::types::Type;

use super::{Jump, Lowering};

impl Lowering<'_> {
    pub(super) fn statement(&mut self, id: StmtId) {
        let statement = &self.frame.function.statements[id];
        self.at(statement.header);
        match &statement.kind {
            Syntax::Empty => {}
            Syntax::Expr(expr) => self.effects(*expr),
            Syntax::Declare(declarators) => {
                for (var, value) in declarators.iter().filter_map(|&(var, value)| Some((var, value?))) {
                    self.declarator(var, value, statement.span);
                }
            }
            Syntax::Block(statements) => statements.iter().for_each(|&inner| self.statement(inner)),
            &Syntax::If { condition, then, otherwise } => {
                let condition = self.value(condition);
                let (then, ()) = self.nested(|this| this.statement(then));
                let (otherwise, _) = self.nested(|this| otherwise.map(|it| this.statement(it)));
                self.out.emit(StmtKind::If { condition, then, otherwise });
            }
            &Syntax::While { condition, body } => self.repeat(|this, exit| this.test(condition, exit), body, |_, _| {}),
            &Syntax::DoWhile { body, condition } if self.constant(condition) == Some(0) => {
                let label = self.out.label();
                let body = self.loop_body(body, label, Jump::Break(label));
                self.out.scope(label, body);
            }
            &Syntax::DoWhile { body, condition } => {
                self.repeat(|_, _| {}, body, |this, exit| this.test(condition, exit))
            }
            &Syntax::For { init, condition, step, body } => {
                if let Some(init) = init {
                    self.statement(init);
                    self.at(statement.header);
                }
                self.repeat(
                    |this, exit| condition.into_iter().for_each(|it| this.test(it, exit)),
                    body,
                    |this, _| step.into_iter().for_each(|it| this.effects(it)),
                );
            }
            &Syntax::MacroLoop { call, body } => self.repeat(|this, exit| this.macro_test(call, exit), body, |_, _| {}),
            &Syntax::Switch { value, body } => self.switch(value, body),
            &Syntax::Case { body, .. } => {
                if let Some(&label) = self.frame.case_labels.get(&id) {
                    self.out.emit(StmtKind::Target(label));
                }
                self.statement(body);
            }
            Syntax::Label { name, body } => {
                let label = self.named_label(name);
                self.out.emit(StmtKind::Target(label));
                self.statement(*body);
            }
            Syntax::Goto(name) if self.has_label(name) => {
                let label = self.named_label(name);
                self.out.emit(StmtKind::Goto(label));
            }
            // Jumps with nowhere to go are in text that the parser could read only in part.
            Syntax::Goto(_) => self.opaque(&[]),
            Syntax::Break => match self.frame.breaks_to {
                Some(label) => self.out.emit(StmtKind::Break(label)),
                None => self.opaque(&[]),
            },
            Syntax::Continue => match self.frame.continues_to {
                Some(Jump::Continue(label)) => self.out.emit(StmtKind::Continue(label)),
                Some(Jump::Break(label)) => self.out.emit(StmtKind::Break(label)),
                None => self.opaque(&[]),
            },
            Syntax::Return(value) => self.return_(*value),
            Syntax::Opaque(variables) => self.opaque(variables),
        }
    }

    pub(super) fn opaque(&mut self, variables: &[VarId]) {
        self.out.emit(StmtKind::Opaque(variables.iter().map(|&var| self.frame.variable(var)).collect()));
    }

    fn declarator(&mut self, var: VarId, value: ExprId, declaration: Span) {
        let function = self.frame.function;
        // A static's initialiser runs before the program does.
        if function.variables[var].storage == Storage::Static {
            return;
        }
        let variable = &function.variables[var];
        let span = Span { start: variable.scope.start, end: function.expressions[value].span.end };
        let span = if span.start < span.end && declaration.contains(span) { span } else { declaration };
        self.at(span);
        let name = Span { end: span.end.min(span.start + variable.name.len() as u32), ..span };
        let target = self.out.var(self.frame.variable(var), self.frame.span(name));
        self.store(target, value);
    }

    fn repeat(&mut self, head: impl FnOnce(&mut Self, Label), body: StmtId, tail: impl FnOnce(&mut Self, Label)) {
        let label = self.out.label();
        self.repetitions += 1;
        let (head, ()) = self.nested(|this| head(this, label));
        let body = self.loop_body(body, label, Jump::Continue(label));
        let (tail, ()) = self.nested(|this| tail(this, label));
        self.repetitions -= 1;
        self.out.emit(StmtKind::Loop { label, head, body, tail });
    }

    fn loop_body(&mut self, body: StmtId, exit: Label, next: Jump) -> Block {
        let outer = (self.frame.breaks_to.replace(exit), self.frame.continues_to.replace(next));
        let (block, ()) = self.nested(|this| this.statement(body));
        (self.frame.breaks_to, self.frame.continues_to) = outer;
        block
    }

    /// Leaves the loop unless the condition holds. Each operand of `&&` is a test of its own.
    fn test(&mut self, condition: ExprId, exit: Label) {
        match self.frame.function.expressions[condition].kind {
            syntax::ExprKind::Int(1..) => {}
            syntax::ExprKind::Binary(BinaryOp::And, left, right) => {
                self.test(left, exit);
                self.test(right, exit);
            }
            _ => {
                let holds = self.value(condition);
                let fails = self.out.not(holds);
                self.out.jump_if(fails, StmtKind::Break(exit));
            }
        }
    }

    /// An unknown loop macro is taken for an iterator, which sets the first local pointer that it is given until there
    /// is nothing left to point to. It may change any other variable that it is given.
    fn macro_test(&mut self, call: ExprId, exit: Label) {
        let function = self.frame.function;
        let syntax::ExprKind::Call { callee, arguments } = &function.expressions[call].kind else {
            return self.test(call, exit);
        };
        let local = |&argument: &ExprId| match function.expressions[argument].kind {
            syntax::ExprKind::Var(var) if function.variables[var].storage == Storage::Local => Some(var),
            _ => None,
        };
        let cursor =
            arguments.iter().filter_map(local).find(|&var| matches!(function.variables[var].ty, Type::Pointer(_)));
        let mut passed = Vec::new();
        for argument in arguments.iter().filter(|it| cursor.is_none() || local(it) != cursor) {
            let value = self.value(*argument);
            let Expr { ty, span, .. } = self.out.get(value).clone();
            passed.push(if local(argument).is_some() {
                self.out.expr(ExprKind::AddressOf(value), ty.pointer_to(), span)
            } else {
                value
            });
        }
        let result = cursor.map_or_else(|| self.out.temporary(Type::INT), |var| self.frame.variable(var));
        let callee = self.value(*callee);
        self.out.emit(StmtKind::Call { result: Some(result), callee, arguments: passed });
        let holds = self.out.var(result, self.frame.span(function.expressions[call].span));
        let fails = self.out.not(holds);
        self.out.jump_if(fails, StmtKind::Break(exit));
    }

    fn return_(&mut self, value: Option<ExprId>) {
        let function = self.frame.function;
        // A recursive call is split from the test that guards it, so that it can be seen to be a tail call.
        if let Some(value) = value.filter(|&it| self.frame.call.is_none() && self.ends_in_recursion(it)) {
            match function.expressions[value].kind {
                syntax::ExprKind::Select { condition, then: Some(then), otherwise } => {
                    return self.branch(condition, |it| it.return_(Some(then)), |it| it.return_(Some(otherwise)));
                }
                syntax::ExprKind::Binary(op @ (BinaryOp::And | BinaryOp::Or), left, right) if self.returns_truth() => {
                    let decided = |this: &mut Self| {
                        let answer = this.out.int((op == BinaryOp::Or).into());
                        this.out.emit(StmtKind::Return(Some(answer)));
                    };
                    let undecided = |this: &mut Self| this.return_(Some(right));
                    return match op {
                        BinaryOp::And => self.branch(left, undecided, decided),
                        _ => self.branch(left, decided, undecided),
                    };
                }
                _ => {}
            }
        }
        let value = value.map(|it| self.value(it));
        match &self.frame.call {
            None => self.out.emit(StmtKind::Return(value)),
            Some(call) => {
                if let Some((result, value)) = call.result.zip(value) {
                    self.out.assign(result, value);
                }
                self.out.emit(StmtKind::Break(call.exit));
            }
        }
    }

    pub(super) fn branch(
        &mut self,
        condition: ExprId,
        then: impl FnOnce(&mut Self),
        otherwise: impl FnOnce(&mut Self),
    ) {
        let condition = self.value(condition);
        let (then, ()) = self.nested(then);
        let (otherwise, ()) = self.nested(otherwise);
        self.out.emit(StmtKind::If { condition, then, otherwise });
    }

    fn ends_in_recursion(&self, value: ExprId) -> bool {
        let function = self.frame.function;
        match &function.expressions[value].kind {
            syntax::ExprKind::Call { callee, .. } => {
                let callee = &function.expressions[*callee].kind;
                matches!(callee, syntax::ExprKind::Function(name) if *name == function.name)
            }
            &syntax::ExprKind::Select { then, otherwise, .. } => {
                then.into_iter().chain([otherwise]).any(|it| self.ends_in_recursion(it))
            }
            &syntax::ExprKind::Binary(BinaryOp::And | BinaryOp::Or, _, right) => self.ends_in_recursion(right),
            &syntax::ExprKind::Binary(_, left, right) => self.ends_in_recursion(right) || self.ends_in_recursion(left),
            _ => false,
        }
    }

    /// Whether every `return` gives 0 or 1, so that the function's own result needs no `!= 0`.
    fn returns_truth(&self) -> bool {
        let function = self.frame.function;
        function.statements.iter().all(|statement| match statement.kind {
            Syntax::Return(Some(value)) => match function.expressions[value].kind {
                syntax::ExprKind::Int(0 | 1) => true,
                syntax::ExprKind::Binary(op, ..) => op >= BinaryOp::Lt,
                syntax::ExprKind::Call { .. } => self.ends_in_recursion(value),
                _ => false,
            },
            _ => true,
        })
    }

    fn constant(&self, expr: ExprId) -> Option<i64> {
        match self.frame.function.expressions[expr].kind {
            syntax::ExprKind::Int(value) => Some(value),
            _ => None,
        }
    }

    fn has_label(&mut self, wanted: &Name) -> bool {
        let statements = self.frame.function.statements.iter();
        let names =
            statements.filter_map(|it| if let Syntax::Label { name, .. } = &it.kind { Some(name) } else { None });
        self.frame.declared_labels.get_or_insert_with(|| names.collect()).contains(wanted)
    }

    fn named_label(&mut self, name: &Name) -> Label {
        *self.frame.labels.entry(name.clone()).or_insert_with(|| self.out.label())
    }

    /// The value of GNU's `({ ... })` is that of its last statement.
    pub(super) fn statements_value(&mut self, block: StmtId) -> normal::ExprId {
        let statements = &self.frame.function.statements;
        let inner = match &statements[block].kind {
            Syntax::Block(inner) => inner.as_slice(),
            _ => std::slice::from_ref(&block),
        };
        let span = self.out.span;
        let mut result = None;
        for (index, &statement) in inner.iter().enumerate() {
            match statements[statement].kind {
                Syntax::Expr(value) if index + 1 == inner.len() => {
                    self.at(span);
                    result = Some(self.value(value));
                }
                _ => self.statement(statement),
            }
        }
        self.at(span);
        result.unwrap_or_else(|| self.out.expr(ExprKind::Unknown, Default::default(), span))
    }
}
