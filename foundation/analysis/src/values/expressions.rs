//! Evaluates expressions and calls.

use plansight_model::Name;
use plansight_model::hole::Hole;
use plansight_model::libc::{self, Effect};
use plansight_model::normal::{ExprId, ExprKind, StmtKind, VarId};
use plansight_model::operator::{BinaryOp, UnaryOp};
use plansight_model::types::Type;
use plansight_model::values::{Fate, Kind, Op, Operands, Seen, TermId, Values};
use plansight_model::words;

use super::{Destination, Evaluator};

impl Evaluator<'_> {
    pub(super) fn value(&mut self, id: ExprId) -> TermId {
        let expr = &self.function.expressions[id];
        let term = match &expr.kind {
            &ExprKind::Int(value) => self.graph.int(value),
            &ExprKind::Float(value) if value == f64::from(value as i32) => self.graph.int(value as i64),
            ExprKind::Float(value) => self.symbol(value.to_string().into()),
            ExprKind::Text(bytes) => self.symbol(format!("\"{}\"", bytes[..bytes.len().min(12)].escape_ascii()).into()),
            ExprKind::Function(name) => self.symbol(name.clone()),
            ExprKind::SizeOf(ty) => match ty.size() {
                Some(size) => self.graph.int(size as i64),
                None => self.symbol("sizeof".into()),
            },
            ExprKind::Unknown => self.graph.unknown(),
            &ExprKind::Var(var) if matches!(expr.ty, Type::Array(..)) => self.graph.intern(Op::Address(var), &[]),
            // A record that each iteration makes field by field is a new value each time.
            &ExprKind::Var(var) if self.moment().slots[var.index()].is_none() && self.is_inner(var) => {
                self.graph.unknown()
            }
            &ExprKind::Var(var) => self.slot(var.index()),
            ExprKind::Field(record, part) if let Some(both) = self.divided_in(*record) => {
                self.graph.make(if part == "quot" { Op::Div } else { Op::Rem }, &both)
            }
            ExprKind::Deref(_) | ExprKind::Field(..) => {
                let address = self.address(id);
                self.load(address)
            }
            &ExprKind::AddressOf(place) => self.address(place),
            &ExprKind::Cast(operand) => self.value(operand),
            &ExprKind::Unary(op, operand) => {
                let operand = self.value(operand);
                match op {
                    UnaryOp::Not => self.graph.is_zero(operand),
                    UnaryOp::Negate => self.graph.subtract(Values::FALSE, operand),
                    UnaryOp::Complement => {
                        let minus_one = self.graph.int(-1);
                        self.graph.subtract(minus_one, operand)
                    }
                }
            }
            &ExprKind::Binary(op, left, right) => {
                let (left, right) = (self.value(left), self.value(right));
                self.binary(op, left, right)
            }
            &ExprKind::Select(condition, then, otherwise) => {
                let (condition, then, otherwise) = (self.condition(condition), self.value(then), self.value(otherwise));
                self.graph.select(condition, then, otherwise)
            }
        };
        let kind = match expr.ty {
            Type::Unknown => Kind::Unknown,
            Type::Pointer(_) | Type::Array(..) => Kind::Pointer,
            Type::Int { bits: 8, .. } => Kind::Character,
            Type::Float { .. } => Kind::Real,
            _ => Kind::Other,
        };
        self.graph.note_kind(term, kind);
        self.sight(term, Seen::Expression(id));
        term
    }

    /// The arguments of the call to `div` whose result a variable holds.
    fn divided_in(&mut self, record: ExprId) -> Option<[TermId; 2]> {
        let ExprKind::Var(var) = self.function.expressions[record].kind else { return None };
        let held = self.moment().slots[var.index()]?;
        let is_division = matches!(self.graph.op(held), Op::Call { name, .. } if ["div", "ldiv", "lldiv", "imaxdiv"].contains(&name.as_str()));
        self.graph.operands(held).try_into().ok().filter(|_| is_division)
    }

    pub(super) fn condition(&mut self, id: ExprId) -> TermId {
        let value = self.value(id);
        self.graph.truth(value)
    }

    pub(super) fn address(&mut self, place: ExprId) -> TermId {
        match &self.function.expressions[place].kind {
            &ExprKind::Var(var) => self.graph.intern(Op::Address(var), &[]),
            &ExprKind::Deref(pointer) => self.value(pointer),
            ExprKind::Field(record, field) => {
                let mut record = self.address(*record);
                // The fields of a copied struct are those of the original.
                if let Op::Address(var) = *self.graph.op(record) {
                    let copy = self.moment().slots[var.index()];
                    record = copy.and_then(|it| self.graph.inside(it, &Op::Load)).unwrap_or(record);
                }
                self.graph.intern(Op::Field(field.clone()), &[record])
            }
            _ => self.value(place),
        }
    }

    fn symbol(&mut self, name: Name) -> TermId {
        self.graph.intern(Op::Symbol(name), &[])
    }

    fn binary(&mut self, op: BinaryOp, a: TermId, b: TermId) -> TermId {
        let graph = &mut self.graph;
        let op = match op {
            BinaryOp::Add => return graph.add(a, b),
            BinaryOp::Sub => return graph.subtract(a, b),
            BinaryOp::Mul => Op::Product,
            BinaryOp::Div => Op::Div,
            BinaryOp::Rem => Op::Rem,
            BinaryOp::Shl => Op::Shl,
            BinaryOp::Shr => Op::Shr,
            BinaryOp::BitAnd => Op::BitAnd,
            BinaryOp::BitOr => Op::BitOr,
            BinaryOp::BitXor => Op::BitXor,
            BinaryOp::And | BinaryOp::Or => {
                let both = [graph.truth(a), graph.truth(b)];
                return if op == BinaryOp::And { graph.all(&both) } else { graph.any(&both) };
            }
            BinaryOp::Lt | BinaryOp::Le | BinaryOp::Gt | BinaryOp::Ge | BinaryOp::Eq | BinaryOp::Ne => {
                let difference =
                    if matches!(op, BinaryOp::Lt | BinaryOp::Ge) { graph.subtract(b, a) } else { graph.subtract(a, b) };
                let is_equality = matches!(op, BinaryOp::Eq | BinaryOp::Ne);
                let test = if is_equality { graph.is_zero(difference) } else { graph.is_positive(difference) };
                return if matches!(op, BinaryOp::Le | BinaryOp::Ge | BinaryOp::Ne) { graph.not(test) } else { test };
            }
        };
        graph.make(op, &[a, b])
    }

    pub(super) fn call(&mut self, result: Option<VarId>, callee: ExprId, arguments: &[ExprId]) {
        let mut operands: Operands = arguments.iter().map(|&argument| self.value(argument)).collect();
        let name = self.function.callee_name(callee).cloned().unwrap_or_else(|| {
            operands.push(self.value(callee));
            let text = self.function.expression_text(callee);
            format!("*{}", text.rsplit(['.', '>', '*']).next().unwrap_or_default()).into()
        });
        let effect = libc::effect(&name).or_else(|| self.gives_up(&name).then_some(Effect::Ends));
        let value = if effect == Some(Effect::Pure) || Hole::named(&name) == Some(Hole::Value) {
            operands.iter_mut().for_each(|it| *it = self.text_read_into(*it).unwrap_or(*it));
            self.pure_call(name, &operands)
        } else {
            let name = match name.as_str() {
                "memmove" => "memcpy".into(),
                own if own == self.function.name => Name::new_static(Op::RECURSION),
                _ => name,
            };
            let serial = self.graph.serial();
            let call = self.graph.intern(Op::Call { name, serial }, &operands);
            self.act(None, call);
            if !matches!(effect, Some(Effect::Prints | Effect::Allocates | Effect::Frees | Effect::ReturnsInput)) {
                self.write_through(call, &operands);
            }
            if let Some(Effect::ReadsInto(buffer)) = effect {
                self.note_read(call, operands.get(buffer).copied());
            }
            call
        };
        if let Some(result) = result {
            self.assign(result.index(), value);
        }
        if effect == Some(Effect::Ends) {
            self.jump(Destination::Elsewhere);
        }
    }

    /// Whether the present call is a project's own way to end the program: it says so, and is all that is left to do
    /// in a conditional.
    fn gives_up(&self, name: &str) -> bool {
        let statements = &self.function.statements;
        let Some(around) = statements[self.statement].parent.map(|it| &statements[it].kind) else { return false };
        matches!(around, StmtKind::If { .. })
            && around.blocks().any(|arm| arm.last() == Some(&self.statement))
            && words::says(name.as_bytes(), &["die", "fatal", "panic"])
    }

    /// Keeps the call of an inlined helper, since its name may say more than its statements do.
    pub(super) fn note_helper_call(&mut self) {
        let calls = &self.function.helper_calls;
        let Ok(index) = calls.binary_search_by_key(&self.statement, |call| call.entry) else { return };
        let operands: Operands = calls[index].parameters.iter().map(|var| self.slot(var.index())).collect();
        let serial = self.graph.serial();
        let call = self.graph.intern(Op::Call { name: calls[index].name.clone(), serial }, &operands);
        self.act(None, call);
        self.graph.values.actions.last_mut().into_iter().for_each(|it| it.fate = Fate::Inlined);
    }

    fn pure_call(&mut self, name: Name, operands: &[TermId]) -> TermId {
        let graph = &mut self.graph;
        let name = match (name.strip_prefix("__builtin_").unwrap_or(&name), operands) {
            ("expect", &[value, _]) => return value,
            ("abs" | "labs" | "llabs" | "fabs" | "fabsf" | "fabsl", &[value]) => {
                let negated = graph.subtract(Values::FALSE, value);
                return graph.make(Op::Max, &[value, negated]);
            }
            ("fmax" | "fmaxf", [_, _]) => return graph.make(Op::Max, operands),
            ("fmin" | "fminf", [_, _]) => return graph.make(Op::Min, operands),
            ("pow" | "powf" | "powl", &[base, two]) if graph.as_int(two) == Some(2) => {
                return graph.multiply(base, base);
            }
            ("sqrtf" | "sqrtl", _) => "sqrt".into(),
            // With no arguments to tell them apart, each call of a hole is a hole of its own.
            (_, []) if Hole::named(&name).is_some() => format!("{name}#{}", graph.serial()).into(),
            _ => name,
        };
        graph.intern(Op::Call { name, serial: 0 }, operands)
    }
}
