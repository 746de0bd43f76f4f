//! The machine that runs a program.

use plansight_model::normal::{StmtId, VarId};
use plansight_model::operator::BinaryOp;
use smallvec::SmallVec;

use super::memory::Memory;
use super::program::{Callee, Node, NodeId, Op, Program, Target};
use super::streams::Streams;
use super::value::{Conversion, Value};
use super::{Fault, Halt};

/// Calls nest no deeper than this.
const MAX_DEPTH: u32 = 200;

/// The state of one run. It keeps its buffers from run to run.
#[derive(Debug, Default)]
pub struct Machine {
    pub memory: Memory,
    pub streams: Streams,
    /// Operations that may still be run.
    pub fuel: u64,
    /// A signed operation wrapped, or a shift went past its type's width.
    pub overflowed: bool,
    /// The last simple test that was made, and which way it went.
    pub(crate) last_test: Option<(NodeId, bool)>,
    /// The rounds of loops and the nested calls on the longest path through the calls.
    pub rounds: u32,
    /// What literals that follow the input's size stand for.
    pub(crate) sizes: [i64; Self::SIZES],
    /// An unseen comparator says whether its first argument is the lesser, and does not give a sign.
    pub(crate) comparator_is_test: bool,
    /// For each node, bit 0 if it has been false as a test and bit 1 if true. Nothing is noted while it is empty.
    pub(crate) outcomes: Vec<u8>,
    registers: Vec<Value>,
    /// The registers of the calls in progress.
    saved: Vec<Value>,
    texts: Vec<Option<Value>>,
    current: Option<StmtId>,
    depth: u32,
}

impl Machine {
    pub(crate) const SIZES: usize = 4;

    /// Forgets the last run. Every variable is uninitialised until it is `set`.
    pub fn reset(&mut self, program: &Program, fuel: u64) {
        self.memory.clear();
        self.streams.clear();
        (self.fuel, self.overflowed, self.last_test, self.rounds, self.depth) = (fuel, false, None, 0, 0);
        self.saved.clear();
        self.texts.clear();
        self.texts.resize(program.texts.len(), None);
        self.registers.clear();
        for register in &program.registers {
            let value = self.fresh(register.boxed);
            self.registers.push(value);
        }
    }

    fn fresh(&mut self, boxed: Option<u16>) -> Value {
        boxed.map_or(Value::Uninitialised, |width| {
            Value::Pointer(self.memory.array([Value::Uninitialised], width).at(0))
        })
    }

    /// Gives a variable its value before a run. One that the program does not use is ignored.
    pub fn set(&mut self, program: &Program, var: VarId, value: Value) {
        if let Some(register) = program.register_of(var) {
            self.set_register(program, register, value);
        }
    }

    fn set_register(&mut self, program: &Program, register: usize, value: Value) {
        let value = value.converted(program.registers[register].conversion);
        match (program.registers[register].boxed, self.registers[register]) {
            (Some(_), Value::Pointer(cell)) => self.memory.place(cell, value).expect("a variable's cell is new"),
            _ => self.registers[register] = value,
        }
    }

    pub fn get(&self, program: &Program, var: VarId) -> Option<Value> {
        let register = program.register_of(var)?;
        match (program.registers[register].boxed, self.registers[register]) {
            (Some(_), Value::Pointer(cell)) => self.memory.peek(cell),
            (_, value) => Some(value),
        }
    }

    /// Runs to the end, and gives what was returned.
    pub fn run(&mut self, program: &Program) -> Result<Option<Value>, Halt> {
        self.run_watched(program, &mut |_| {})
    }

    /// Like `run`, and shows memory to `watch` at the start of every round of a loop, and around every call.
    pub fn run_watched(&mut self, program: &Program, watch: &mut dyn FnMut(&Memory)) -> Result<Option<Value>, Halt> {
        self.execute(program, watch).map_err(|fault| Halt { fault, at: self.current.expect("something has run") })
    }

    fn execute(&mut self, program: &Program, watch: &mut dyn FnMut(&Memory)) -> Result<Option<Value>, Fault> {
        let (mut next, mut own_rounds, mut callee_rounds) = (0, 0, 0);
        let mut returned = None;
        while let Some((op, id)) = program.ops.get(next) {
            self.current = Some(*id);
            self.fuel = self.fuel.checked_sub(1).ok_or(Fault::OutOfFuel)?;
            next += 1;
            match op {
                Op::Assign(target, value) => {
                    let value = self.operand(program, *value)?;
                    self.assign(program, *target, value)?;
                }
                Op::JumpUnless(condition, target) => {
                    if !self.decide(program, *condition)? {
                        next = *target;
                    }
                }
                Op::Jump(target) => next = *target,

                Op::Round => {
                    own_rounds += 1;
                    watch(&self.memory);
                }
                Op::Call { result, callee, arguments } => {
                    let mut values = SmallVec::<[Value; 6]>::new();
                    for &argument in arguments {
                        values.push(self.operand(program, argument)?);
                    }
                    let value = self.call(program, *callee, &values, watch)?;
                    if matches!(callee, Callee::Itself) {
                        callee_rounds = callee_rounds.max(self.rounds + 1);
                    }
                    if let Some(result) = result {
                        self.assign(program, *result, value)?;
                    }
                }
                Op::Return(value) => {
                    returned = value.map(|value| self.operand(program, value)).transpose()?;

                    break;
                }
                Op::Unsupported => return Err(Fault::Unsupported),
            }
        }
        self.rounds = own_rounds + callee_rounds;
        Ok(returned)
    }

    fn call(
        &mut self,
        program: &Program,
        callee: Callee,
        arguments: &[Value],
        watch: &mut dyn FnMut(&Memory),
    ) -> Result<Value, Fault> {
        match callee {
            Callee::Builtin(builtin) => builtin(self, arguments),
            Callee::Unseen => Ok(Value::Unknown),
            Callee::Divide(quotient, remainder) => {
                let record = self.memory.record();
                for (field, op) in [(quotient, BinaryOp::Div), (remainder, BinaryOp::Rem)] {
                    let value = arguments[0].binary(op, arguments[1], &mut self.overflowed)?;
                    self.memory.store(record.at(field.into()), value)?;
                }
                Ok(Value::Aggregate(record))
            }
            Callee::Suffix => Ok(arguments[0]),
            Callee::Constructor => {
                let record = Value::Aggregate(self.memory.record());
                Ok(Value::Pointer(self.memory.array([record], 0).at(0)))
            }
            Callee::Comparator => {
                let (a, b) = (self.key(arguments[0])?, self.key(arguments[1])?);
                Ok(Value::int(if self.comparator_is_test {
                    (a < b).into()
                } else {
                    i64::from(a > b) - i64::from(a < b)
                }))
            }
            Callee::Itself if self.depth == MAX_DEPTH => Err(Fault::OutOfFuel),
            Callee::Itself => {
                let frame = self.saved.len();
                self.saved.extend_from_slice(&self.registers);
                let locals = || program.registers.iter().enumerate().filter(|(_, register)| !register.lasting);
                for (index, register) in locals() {
                    self.registers[index] = self.fresh(register.boxed);
                }
                for (&parameter, &argument) in program.parameters.iter().zip(arguments) {
                    let argument = self.memory.copy_of(argument)?;
                    self.set_register(program, parameter as usize, argument);
                }
                self.depth += 1;
                watch(&self.memory);
                let returned = self.execute(program, watch)?;
                watch(&self.memory);
                self.depth -= 1;
                locals().for_each(|(index, _)| self.registers[index] = self.saved[frame + index]);
                self.saved.truncate(frame);
                Ok(returned.unwrap_or(Value::Uninitialised))
            }
        }
    }

    /// The number that an unseen comparator would find in an argument: the first that it leads to.
    fn key(&mut self, mut value: Value) -> Result<f64, Fault> {
        for _ in 0..6 {
            value = match value {
                Value::Pointer(at) => self.memory.load(at)?,
                Value::Aggregate(record) => self.memory.load(record.at(Program::KEY_FIELD.into()))?,
                _ => break,
            }
        }
        value.number().ok_or(value.misuse())
    }

    #[inline]
    fn assign(&mut self, program: &Program, target: Target, value: Value) -> Result<(), Fault> {
        match target {
            Target::Register(register, conversion) => {
                let value = self.convert(value, conversion)?;
                self.registers[register as usize] = self.memory.copy_of(value)?;
                Ok(())
            }
            Target::Memory(address, conversion) => {
                let (address, value) = (self.operand(program, address)?.address()?, self.convert(value, conversion)?);
                self.memory.store(address, value)
            }
        }
    }

    #[inline]
    fn convert(&mut self, value: Value, conversion: Conversion) -> Result<Value, Fault> {
        if let (Value::Pointer(at), Conversion::Pointer(width)) = (value, conversion) {
            self.memory.view(at.object, width)?;
        }
        Ok(value.converted(conversion))
    }

    #[inline]
    fn decide(&mut self, program: &Program, test: NodeId) -> Result<bool, Fault> {
        self.last_test = None;
        let truth = self.operand(program, test)?.truth()?;
        self.last_test.get_or_insert((test, truth));
        if let Some(outcomes) = self.outcomes.get_mut(test as usize) {
            *outcomes |= 1 << u8::from(truth);
        }
        Ok(truth)
    }

    /// `evaluate`, with no call for the leaves that most operands are.
    #[inline(always)]
    fn operand(&mut self, program: &Program, id: NodeId) -> Result<Value, Fault> {
        match program.nodes[id as usize] {
            Node::Constant(value) => Ok(value),
            Node::Register(register) => Ok(self.registers[register as usize]),
            _ => self.evaluate(program, id),
        }
    }

    fn evaluate(&mut self, program: &Program, id: NodeId) -> Result<Value, Fault> {
        Ok(match program.nodes[id as usize] {
            Node::Constant(value) => value,
            Node::Register(register) => self.registers[register as usize],
            Node::Size(size) => Value::integer(self.sizes[usize::from(size)]),
            Node::Text(text) => *self.texts[text as usize]
                .get_or_insert_with(|| Value::Pointer(self.memory.string(&program.texts[text as usize]).at(0))),
            Node::Load(address, conversion) => match self.operand(program, address)? {
                Value::Unknown => Value::Unknown,
                address => self.memory.load(address.address()?)?.converted(conversion),
            },
            Node::Elements { of, length, width } => {
                let of = self.operand(program, of)?.address()?;
                Value::Pointer(self.memory.elements(of, length, width)?)
            }
            Node::Field(of, field) => {
                let of = self.operand(program, of)?.address()?;
                Value::Pointer(self.memory.field(of, field)?)
            }
            Node::Unary(op, operand) => self.operand(program, operand)?.unary(op, &mut self.overflowed)?,
            Node::Binary(op @ (BinaryOp::And | BinaryOp::Or), left, right) => {
                let left = self.decide(program, left)?;
                let settled = left == (op == BinaryOp::Or);
                Value::int(if settled { left } else { self.decide(program, right)? }.into())
            }
            Node::Binary(op, left, right) => {
                let (left, right) = (self.operand(program, left)?, self.operand(program, right)?);
                left.binary(op, right, &mut self.overflowed)?
            }
            Node::Select(condition, then, otherwise) => {
                let chosen = if self.decide(program, condition)? { then } else { otherwise };
                self.operand(program, chosen)?
            }
            Node::Convert(operand, conversion) => {
                let value = self.operand(program, operand)?;
                self.convert(value, conversion)?
            }
        })
    }
}
