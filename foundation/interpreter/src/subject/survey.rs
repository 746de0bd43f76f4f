//! One pass over a region, which fills in how it uses its data.

use plansight_model::libc::Effect;
use plansight_model::normal::{ExprId, ExprKind, Function, StmtId, StmtKind, VarId};
use plansight_model::operator::{BinaryOp, UnaryOp};

use super::effects::{self, Footprint, Variables, as_variable, is_self_call};
use super::usage::{Class, Classes, Marks, Place, Uses};
use super::{Region, Stream, Traits};
use crate::run::{Callee, is_builtin};

pub(super) struct Survey<'a> {
    function: &'a Function,
    pub classes: Classes,
    /// Each with whether it is read before it is written, and so is an input.
    pub variables: Vec<(VarId, Place, bool)>,
    /// Literals that may be the size of the data, each with whether it is tested against.
    pub literals: Vec<(ExprId, Class, bool)>,
    pub assumptions: Vec<(StmtId, Callee)>,
    pub stream: Option<(Stream, Class)>,
    pub compares_text: bool,
    /// A variable is set to 1, as a counter may be.
    pub starts_at_one: bool,
    pub traits: Traits,
    /// The traits that any other spelling would have too.
    pub essential: Traits,
    changing: Variables,
    returned: Class,
    in_core: bool,
    /// Sums whose left operand may yet turn out to be a pointer.
    sums: Vec<(Class, Class)>,
    /// Pointers, each with an offset that is added to it.
    offsets: Vec<(Class, Class)>,
    /// `to = from + constant`
    copies: Vec<(VarId, VarId)>,
    unseen: Vec<(StmtId, Class, Vec<Class>)>,
}

impl<'a> Survey<'a> {
    /// `None` where the core's course depends on code that cannot be seen.
    pub fn of(function: &'a Function, region: &Region) -> Option<Self> {
        let mut classes = Classes::default();
        let mut survey = Self {
            function,
            returned: classes.fresh(),
            classes,
            variables: Vec::new(),
            literals: Vec::new(),
            assumptions: Vec::new(),
            stream: None,
            compares_text: false,
            starts_at_one: false,
            traits: Traits::empty(),
            essential: Traits::empty(),
            changing: Footprint::of(function, region.members.iter().copied()).assigned,
            in_core: false,
            sums: Vec::new(),
            offsets: Vec::new(),
            copies: Vec::new(),
            unseen: Vec::new(),
        };
        let whole = region.members.len() == function.statements.len();
        for &id in region.members.iter().filter(|&&id| whole && is_self_call(function, id)) {
            survey.changed_parameters(id).for_each(|(var, _)| survey.changing.add(var));
        }
        for &id in &region.members {
            survey.in_core = region.is_core(id);
            survey.statement(id, whole);
        }
        for (left, right) in std::mem::take(&mut survey.sums) {
            if survey.classes.marks(left).contains(Marks::POINTER) {
                survey.classes.mark(right, Marks::INDEX);
            } else {
                survey.classes.unify(left, right);
            }
        }
        for (pointer, offset) in std::mem::take(&mut survey.offsets) {
            survey.classes.mark(offset, survey.classes.marks(pointer) & Marks::WALKED);
        }
        for (to, from) in std::mem::take(&mut survey.copies).into_iter().rev() {
            let direction = survey.variable(to).map_or(Uses::empty(), |it| it.uses & (Uses::RISES | Uses::FALLS));
            survey.variable(from).into_iter().for_each(|place| place.uses |= direction);
        }
        for (call, result, arguments) in std::mem::take(&mut survey.unseen) {
            survey.assume(call, result, &arguments)?;
        }
        Some(survey)
    }

    fn changed_parameters(&self, call: StmtId) -> impl Iterator<Item = (VarId, ExprId)> + use<'a> {
        let function = self.function;
        let arguments = function.statements[call].kind.expressions().skip(1);
        let passed = function.parameters.iter().copied().zip(arguments);
        passed.filter(move |&(var, argument)| as_variable(function, argument) != Some(var))
    }

    fn variable(&mut self, var: VarId) -> Option<&mut Place> {
        self.variables.iter_mut().find(|(known, ..)| *known == var).map(|(_, place, _)| place)
    }

    fn use_variable(&mut self, var: VarId, uses: Uses, sample: ExprId) -> Class {
        if let Some(place) = self.variable(var) {
            place.uses |= uses;
            return place.class;
        }
        let class = self.classes.fresh();
        self.variables.push((var, Place::new(class, uses, sample), uses.intersects(Uses::READ)));
        class
    }

    fn mark_in_core(&mut self, class: Class, marks: Marks) {
        if self.in_core {
            self.classes.mark(class, marks);
        }
    }

    fn note(&mut self, traits: Traits, essential: bool) {
        if self.in_core {
            self.traits |= traits;
            self.essential |= if essential { traits } else { Traits::empty() };
        }
    }

    fn statement(&mut self, id: StmtId, whole: bool) {
        let function = self.function;
        match &function.statements[id].kind {
            StmtKind::Assign { target, value } => {
                self.starts_at_one |= matches!(function.expressions[*value].kind, ExprKind::Int(1));
                let value_class = self.value(*value, Uses::COPIED);
                let direction = as_variable(function, *target).map_or(Uses::empty(), |var| self.step(var, *value));
                let target_class = self.place(*target, Uses::WRITTEN | direction);
                self.classes.unify(target_class, value_class);
            }
            StmtKind::If { condition, .. } => self.test(*condition),
            StmtKind::Return(Some(value)) => {
                let class = self.value(*value, Uses::COPIED);
                self.classes.unify(self.returned, class);
            }
            StmtKind::Call { result, callee, arguments } => {
                let class = if whole && is_self_call(function, id) {
                    for (var, argument) in self.changed_parameters(id) {
                        let (class, direction) = (self.value(argument, Uses::COPIED), self.step(var, argument));
                        let parameter = self.use_variable(var, Uses::COPIED | Uses::WRITTEN | direction, argument);
                        self.classes.unify(parameter, class);
                    }
                    self.returned
                } else {
                    self.call(id, *callee, arguments, result.is_some())
                };
                if let Some(result) = result {
                    let variable = self.use_variable(*result, Uses::WRITTEN, *callee);
                    self.classes.unify(variable, class);
                }
            }
            _ => {}
        }
    }

    /// Which way an assignment moves a variable.
    fn step(&mut self, var: VarId, value: ExprId) -> Uses {
        let (op, from, by) = match self.function.expressions[value].kind {
            ExprKind::Binary(op @ (BinaryOp::Add | BinaryOp::Sub), from, by) => (op, from, by),
            _ => (BinaryOp::Add, value, value),
        };
        let is_constant = by == value || matches!(self.function.expressions[by].kind, ExprKind::Int(0..));
        match as_variable(self.function, from) {
            Some(from) if is_constant && from != var => self.copies.push((var, from)),
            Some(_) if is_constant => return if op == BinaryOp::Add { Uses::RISES } else { Uses::FALLS },
            _ => {}
        }
        Uses::empty()
    }

    fn call(&mut self, id: StmtId, callee: ExprId, arguments: &[ExprId], has_result: bool) -> Class {
        let function = self.function;
        let result = self.classes.fresh();
        let name = function.callee_name(callee).map_or("", |name| name.trim_start_matches("__builtin_"));
        let effect = effects::effect(function, id);
        match effect {
            None if has_result
                && !name.is_empty()
                && !name.contains(char::is_lowercase)
                && matches!(*arguments, [only] if matches!(function.expressions[only].kind, ExprKind::Int(_))) =>
            {
                self.assumptions.push((id, Callee::Suffix));
            }
            _ if !is_builtin(name) => {
                let uses = if has_result { Uses::COMPARED } else { Uses::SHOWN };
                let classes = arguments.iter().map(|&argument| self.value(argument, uses)).collect();
                self.unseen.extend(has_result.then_some((id, result, classes)));
            }
            Some(Effect::ReturnsInput) => self.reads_stream(Stream::Characters, result),
            Some(Effect::Scans(first)) => {
                let format = arguments.get(first - 1).map(|&format| &function.expressions[format].kind);
                let characters = matches!(format, Some(ExprKind::Text(text)) if text.ends_with(b"%c"));
                for &argument in arguments.iter().skip(first) {
                    let class = match function.expressions[argument].kind {
                        ExprKind::AddressOf(place) => self.place(place, Uses::WRITTEN),
                        _ => self.buffer(argument, Uses::WRITTEN),
                    };
                    self.reads_stream(if characters { Stream::Characters } else { Stream::Numbers }, class);
                }
            }
            _ if name.starts_with("str") || name.starts_with("mem") || name.starts_with("wcs") => {
                let buffers =
                    if name.ends_with("len") || name.ends_with("chr") || name.ends_with("set") { 1 } else { 2 };
                let mut elements = None;
                for (position, &argument) in arguments.iter().enumerate() {
                    let writes = position == 0 && effect == Some(Effect::WritesFirst);
                    let class = match position {
                        _ if position < buffers => {
                            self.buffer(argument, if writes { Uses::WRITTEN } else { Uses::COPIED })
                        }
                        _ => self.value(argument, Uses::COPIED),
                    };
                    match position {
                        2 => self.classes.mark(class, Marks::INDEX),
                        _ => elements = Some(self.classes.unify(elements.unwrap_or(class), class)),
                    }
                }
                if name.ends_with("cmp") || name.ends_with("coll") {
                    self.note(Traits::ORDERS | Traits::TESTS | Traits::PAIRS, true);
                    self.compares_text = true;
                }
            }
            Some(Effect::Prints | Effect::Ends | Effect::Frees | Effect::Allocates) => {
                arguments.iter().for_each(|&argument| _ = self.value(argument, Uses::SHOWN));
            }
            _ => {
                for &argument in arguments {
                    let class = self.value(argument, Uses::COPIED);
                    // `div` gives a record, and every other function a number like its arguments.
                    if !name.ends_with("div") {
                        self.classes.unify(result, class);
                    }
                }
                if name.starts_with("fm") {
                    self.mark_in_core(result, Marks::TESTED | Marks::ORDERED | Marks::PAIRED);
                }
                self.note(Traits::DIVIDES | Traits::MULTIPLIES, false);
            }
        }
        result
    }

    fn reads_stream(&mut self, stream: Stream, class: Class) {
        let known = self.stream.get_or_insert((stream, class)).1;
        self.classes.unify(known, class);
        self.classes.mark(class, Marks::ELEMENT);
    }

    /// Notes that a library function goes through what an argument points to, and gives the class of that.
    fn buffer(&mut self, argument: ExprId, uses: Uses) -> Class {
        if let ExprKind::AddressOf(place) = self.function.expressions[argument].kind
            && !matches!(self.function.expressions[place].kind, ExprKind::Deref(_))
        {
            return self.place(place, uses);
        }
        let (pointer, class) = (self.value(argument, Uses::COPIED), self.classes.fresh());
        self.classes.mark(pointer, Marks::INDEXED | Marks::WALKED);
        self.classes.use_pointee(pointer, Place::behind(class, uses, argument));
        class
    }

    /// Guesses from the use of its result what a function that cannot be seen does.
    fn assume(&mut self, call: StmtId, result: Class, arguments: &[Class]) -> Option<()> {
        let StmtKind::Call { callee, .. } = self.function.statements[call].kind else { return None };
        let classes = &mut self.classes;
        let most_arguments = if self.function.callee_name(callee).is_some() { 2 } else { 3 };
        let is_record = classes.pointee(result).is_some_and(|it| !classes.fields(it.class).is_empty());
        if is_record && arguments.iter().all(|&argument| !classes.same(argument, result)) {
            self.assumptions.push((call, Callee::Constructor));
        } else if classes.marks(result).intersects(Marks::TESTED | Marks::ORDERED) {
            if classes.marks(result).contains(Marks::POINTER) || !(2..=most_arguments).contains(&arguments.len()) {
                return None;
            }
            for &argument in &arguments[..2] {
                let key = classes.pointee(argument).map_or(argument, |it| it.class);
                classes.mark(key, Marks::ELEMENT);
            }
            self.assumptions.push((call, Callee::Comparator));
            self.traits |= Traits::ORDERS | Traits::TESTS | Traits::PAIRS;
        }
        Some(())
    }

    fn test(&mut self, condition: ExprId) {
        let class = self.value(condition, Uses::COMPARED);
        self.mark_in_core(class, Marks::TESTED);
    }

    fn place(&mut self, id: ExprId, uses: Uses) -> Class {
        let expr = &self.function.expressions[id];
        // What leads to a place matters as much as the place does.
        let leading = if uses == Uses::SHOWN { uses } else { Uses::COPIED };
        let class = match &expr.kind {
            ExprKind::Var(var) => self.use_variable(*var, uses, id),
            ExprKind::Deref(pointer) => {
                let pointer = match self.function.expressions[*pointer].kind {
                    ExprKind::Binary(BinaryOp::Add, base, offset)
                        if self.function.expressions[offset].ty.element().is_none() =>
                    {
                        self.offset(base, offset, leading, false)
                    }
                    _ => self.value(*pointer, leading),
                };
                let class = self.classes.fresh();
                self.classes.use_pointee(pointer, Place::new(class, uses, id));
                class
            }
            ExprKind::Field(record, name) => {
                let (record, class) = (self.place(*record, uses | leading), self.classes.fresh());
                self.classes.use_field(record, name, Place::new(class, uses, id));
                class
            }
            _ => self.classes.fresh(),
        };
        if expr.ty.element().is_some() {
            self.classes.mark(class, Marks::POINTER);
        }
        class
    }

    fn pairing(&self, left: ExprId, right: ExprId) -> Marks {
        let is_constant = |mut operand: ExprId| loop {
            match self.function.expressions[operand].kind {
                ExprKind::Cast(inner) | ExprKind::Unary(_, inner) => operand = inner,
                ref kind => break matches!(kind, ExprKind::Int(_) | ExprKind::Float(_)),
            }
        };
        if is_constant(left) || is_constant(right) { Marks::empty() } else { Marks::PAIRED }
    }

    fn varies(&self, expr: ExprId) -> bool {
        let mut varies = false;
        self.function.walk(expr, &mut |_, expr| {
            varies |= matches!(expr.kind, ExprKind::Var(var) if self.changing.has(var));
        });
        varies
    }

    /// Pointer arithmetic. An offset that never changes only picks one element, which may as well be the first.
    fn offset(&mut self, base: ExprId, offset: ExprId, uses: Uses, is_kept: bool) -> Class {
        let pointer = self.value(base, uses);
        let is_stepped = is_kept && as_variable(self.function, base).is_some_and(|var| self.changing.has(var));
        let is_constant = matches!(self.function.expressions[offset].kind, ExprKind::Int(by) if by != 0);
        let (marks, uses) = match () {
            _ if self.varies(offset) || is_stepped && is_constant => (Marks::INDEXED | Marks::WALKED, uses),
            _ if is_constant => (Marks::INDEXED, uses),
            _ => (Marks::empty(), Uses::SELECTS),
        };
        let offset = self.value(offset, uses);
        self.classes.mark(offset, Marks::INDEX);
        self.offsets.push((pointer, offset));
        self.classes.mark(pointer, marks | Marks::POINTER);
        pointer
    }

    fn value(&mut self, id: ExprId, uses: Uses) -> Class {
        let expressions = &self.function.expressions;
        match expressions[id].kind {
            ExprKind::Var(_) | ExprKind::Deref(_) | ExprKind::Field(..) => self.place(id, uses),
            ExprKind::AddressOf(place) => match expressions[place].kind {
                ExprKind::Deref(pointer) => self.value(pointer, uses),
                _ => {
                    let uses = if uses == Uses::SHOWN { uses } else { Uses::COPIED | Uses::WRITTEN };
                    let (class, pointer) = (self.place(place, uses), self.classes.fresh());
                    self.classes.use_pointee(pointer, Place::new(class, Uses::empty(), place));
                    pointer
                }
            },
            ExprKind::Unary(UnaryOp::Not, operand) => {
                self.test(operand);
                self.classes.fresh()
            }
            ExprKind::Unary(_, operand) | ExprKind::Cast(operand) => self.value(operand, uses),
            ExprKind::Select(condition, then, otherwise) => {
                self.test(condition);
                let (then, otherwise) = (self.value(then, uses), self.value(otherwise, uses));
                self.classes.unify(then, otherwise)
            }
            ExprKind::Binary(op, left, right) => self.binary(op, left, right, uses),
            ExprKind::Int(3..) => {
                let class = self.classes.fresh();
                self.literals.push((id, class, self.in_core && uses == Uses::COMPARED));
                class
            }
            _ => self.classes.fresh(),
        }
    }

    fn binary(&mut self, op: BinaryOp, left: ExprId, right: ExprId, uses: Uses) -> Class {
        use BinaryOp::{Add, And, BitAnd, Div, Eq, Mul, Ne, Or, Rem, Shl, Shr, Sub};
        let [left_type, right_type] = [left, right].map(|operand| &self.function.expressions[operand].ty);
        match (op, left_type.element().is_some(), right_type.element().is_some()) {
            (And | Or, ..) => [left, right].into_iter().for_each(|operand| self.test(operand)),
            _ if op.is_comparison() => {
                let paired = self.pairing(left, right);
                let (left, right) = (self.value(left, Uses::COMPARED), self.value(right, Uses::COMPARED));
                let class = self.classes.unify(left, right);
                self.mark_in_core(class, paired);
                self.mark_in_core(
                    class,
                    if matches!(op, Eq | Ne) { Marks::TESTED } else { Marks::TESTED | Marks::ORDERED },
                );
            }
            (Sub, true, true) => {
                let (left, right) = (self.value(left, uses), self.value(right, uses));
                let pointer = self.classes.unify(left, right);
                self.classes.mark(pointer, Marks::INDEXED | Marks::WALKED);
            }
            (Add | Sub, true, false) => {
                return self.offset(left, right, if uses == Uses::SHOWN { uses } else { Uses::COPIED }, true);
            }
            (Add, false, true) => return self.offset(right, left, Uses::COPIED, true),
            _ => {
                // A literal that is an operand is no bound, unless something is taken from it.
                let literals = self.literals.len();
                let (mut class, other) = (self.value(left, uses), self.value(right, uses));
                self.literals[literals..].iter_mut().for_each(|(.., tested)| *tested &= op == Sub);
                match op {
                    Add | Sub if !left_type.is_integer() && !left_type.is_float() => {
                        self.classes.mark(class, Marks::INDEXED | Marks::WALKED);
                        self.sums.push((class, other));
                    }
                    Div | Shl | Shr => {}
                    // A count that scales a real number is not one of them.
                    Mul if left_type.is_float() != right_type.is_float() => {
                        class = if left_type.is_float() { class } else { other }
                    }
                    _ => _ = self.classes.unify(class, other),
                }
                let scaled = if matches!(op, Mul | Div | Shl | Shr) { Marks::SCALED } else { Marks::empty() };
                // A difference or an exclusive or may stand for a comparison.
                let paired =
                    if matches!(op, Sub | BinaryOp::BitXor) { self.pairing(left, right) } else { Marks::empty() };
                self.mark_in_core(class, Marks::COMPUTED | scaled | paired);
                match op {
                    Add | Sub if self.varies(left) && self.varies(right) => self.note(Traits::COMBINES, false),
                    Div | Rem | Shr | BitAnd => self.note(Traits::DIVIDES, true),
                    Mul | Shl => self.note(Traits::MULTIPLIES, uses == Uses::COPIED),
                    _ => {}
                }
                return class;
            }
        }
        self.classes.fresh()
    }
}
