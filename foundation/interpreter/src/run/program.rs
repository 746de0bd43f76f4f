//! Statements of the normal form, compiled to a flat list of operations with names resolved.

use std::sync::Arc;

use plansight_model::Name;
use plansight_model::normal::{Block, ExprId, ExprKind, Function, Label, StmtId, StmtKind, Storage, VarId};
use plansight_model::operator::{BinaryOp, UnaryOp};
use plansight_model::types::Type;

use super::libc::{self, Builtin};
use super::memory::UNBOUNDED;
use super::value::{Conversion, IntType, Value, size_of, width_of};

pub(crate) type NodeId = u32;

/// An expression. One that stands for a place gives its address.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Node {
    Constant(Value),
    Text(u32),
    Register(u32),
    /// A literal that is made to follow the size of the input: one of the machine's sizes.
    Size(u8),
    Load(NodeId, Conversion),
    Elements {
        of: NodeId,
        length: u32,
        width: u16,
    },
    Field(NodeId, u16),
    Unary(UnaryOp, NodeId),
    Binary(BinaryOp, NodeId, NodeId),
    Select(NodeId, NodeId, NodeId),
    Convert(NodeId, Conversion),
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Target {
    Register(u32, Conversion),
    Memory(NodeId, Conversion),
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Callee {
    Builtin(Builtin),
    Itself,
    /// `div`, with the fields that its quotient and remainder go in.
    Divide(u16, u16),
    /// Code that cannot be seen. It is taken to change nothing, and its result is unknown.
    Unseen,
    /// Code that cannot be seen, taken to compare its first two arguments.
    Comparator,
    /// Code that cannot be seen, taken to return a new record.
    Constructor,
    /// A macro that cannot be seen, taken to give its one literal a type, as `UINT64_C` does.
    Suffix,
}

#[derive(Clone, Debug)]
pub(crate) enum Op {
    Assign(Target, NodeId),
    Call {
        result: Option<Target>,
        callee: Callee,
        arguments: Vec<NodeId>,
    },
    JumpUnless(NodeId, usize),
    Jump(usize),
    /// The start of one round of a loop.
    Round,
    Return(Option<NodeId>),
    Unsupported,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Register {
    pub var: VarId,
    pub conversion: Conversion,
    /// The variable is in memory, in a cell of this width, and the register holds its address.
    pub boxed: Option<u16>,
    /// It is shared by all calls.
    pub lasting: bool,
}

/// Code that is ready to run, any number of times.
#[derive(Clone, Debug, Default)]
pub struct Program {
    pub(crate) ops: Vec<(Op, StmtId)>,
    pub(crate) nodes: Vec<Node>,
    pub(crate) registers: Vec<Register>,
    pub(crate) parameters: Vec<u32>,
    pub(crate) texts: Vec<Arc<[u8]>>,
    /// The simple tests that conditions are made of.
    pub(crate) tests: Vec<(NodeId, StmtId)>,
    fields: Vec<Name>,
    literals: Vec<(ExprId, NodeId)>,
}

impl Program {
    /// A cell of every record that no name reaches. A generated record keeps its key there, for unseen comparators.
    pub(crate) const KEY_FIELD: u16 = 0;

    /// A whole function, which may call itself.
    pub fn of_function(function: &Function) -> Self {
        Self::of_statements(function, &function.statements.indices().collect::<Vec<_>>())
    }

    /// Some of a function's statements, in order. A loop or conditional that is not among them is no obstacle to
    /// those inside it, and a jump to a statement that is not among them ends the run.
    pub fn of_statements(function: &Function, members: &[StmtId]) -> Self {
        let whole = members.len() == function.statements.len();
        let program = Self::default();
        let mut compiler = Compiler {
            function,
            members,
            whole,
            program,
            in_memory: Vec::new(),
            jumps: Vec::new(),
            current: StmtId::new(0),
        };
        compiler.find_variables_in_memory();
        if whole {
            compiler.program.parameters = function.parameters.iter().map(|&var| compiler.register(var)).collect();
        }
        let mut next = StmtId::new(0);
        let mut targets = Vec::new();
        for &id in members {
            if id >= next {
                compiler.statement(id, &mut targets);
                next = function.statements[id].end;
            }
        }
        for (op, to) in compiler.jumps {
            let target = targets.iter().find(|(point, _)| *point == to).map_or(usize::MAX, |&(_, target)| target);
            if let Op::Jump(to) = &mut compiler.program.ops[op].0 {
                *to = target;
            }
        }
        compiler.program
    }

    pub(crate) fn register_of(&self, var: VarId) -> Option<usize> {
        self.registers.iter().position(|register| register.var == var)
    }

    /// The cell that a field has in every record.
    pub(crate) fn field(&mut self, name: &Name) -> u16 {
        let position = self.fields.iter().position(|field| field == name).unwrap_or_else(|| {
            self.fields.push(name.clone());
            self.fields.len() - 1
        });
        Self::KEY_FIELD + 1 + position as u16
    }

    pub(crate) fn field_name(&self, field: u16) -> &Name {
        &self.fields[usize::from(field - Self::KEY_FIELD - 1)]
    }

    /// Makes a literal follow one of the machine's sizes.
    pub(crate) fn stretch(&mut self, literal: ExprId, size: u8) {
        for &(_, node) in self.literals.iter().filter(|(expr, _)| *expr == literal) {
            self.nodes[node as usize] = Node::Size(size);
        }
    }

    /// Says what a call to code that cannot be seen is taken to do.
    pub(crate) fn assume(&mut self, call: StmtId, assumed: Callee) {
        if let Some((Op::Call { callee, .. }, _)) = self.ops.iter_mut().find(|(_, id)| *id == call) {
            *callee = assumed;
        }
    }
}

/// Where a jump goes.
#[derive(Clone, Copy, PartialEq)]
enum Point {
    After(Label),
    Tail(Label),
    Target(Label),
}

struct Compiler<'a> {
    function: &'a Function,
    members: &'a [StmtId],
    whole: bool,
    program: Program,
    in_memory: Vec<VarId>,
    jumps: Vec<(usize, Point)>,
    current: StmtId,
}

impl Compiler<'_> {
    fn find_variables_in_memory(&mut self) {
        let function = self.function;
        for root in self.members.iter().flat_map(|&id| function.statements[id].kind.expressions()) {
            function.walk(root, &mut |_, expr| {
                if let ExprKind::AddressOf(place) | ExprKind::Field(place, _) = expr.kind
                    && let ExprKind::Var(var) = function.expressions[place].kind
                {
                    self.in_memory.push(var);
                }
            });
        }
    }

    fn register(&mut self, var: VarId) -> u32 {
        self.program.register_of(var).unwrap_or_else(|| {
            let variable = &self.function.variables[var];
            let boxed = matches!(variable.ty, Type::Array(..)) || self.in_memory.contains(&var);
            self.program.registers.push(Register {
                var,
                conversion: Conversion::to(&variable.ty),
                boxed: boxed.then(|| width_of(&variable.ty)),
                lasting: matches!(variable.storage, Storage::Global | Storage::Static),
            });
            self.program.registers.len() - 1
        }) as u32
    }

    fn emit(&mut self, op: Op, id: StmtId) -> usize {
        self.program.ops.push((op, id));
        self.program.ops.len() - 1
    }

    fn jump(&mut self, to: Point, id: StmtId) {
        let op = self.emit(Op::Jump(0), id);
        self.jumps.push((op, to));
    }

    fn block(&mut self, block: &Block, targets: &mut Vec<(Point, usize)>) {
        block.iter().for_each(|&id| self.statement(id, targets));
    }

    fn statement(&mut self, id: StmtId, targets: &mut Vec<(Point, usize)>) {
        let kind = &self.function.statements[id].kind;
        if self.members.binary_search(&id).is_err() {
            return kind.blocks().for_each(|block| self.block(block, targets));
        }
        self.current = id;
        let expressions = &self.function.expressions;
        let function = self.function;
        let magnitude = |callee: &ExprId| libc::magnitude(function.callee_name(*callee)?);
        let op = match kind {
            StmtKind::Assign { target, value } if matches!(expressions[*target].ty, Type::Array(..)) => {
                let arguments = vec![self.value(*target), self.value(*value)];
                Op::Call { result: None, callee: Callee::Builtin(libc::initialise), arguments }
            }
            StmtKind::Assign { target, value } => Op::Assign(self.target(*target), self.value(*value)),
            StmtKind::Clear(var) => Op::Assign(self.variable(*var), self.node(Node::Constant(Value::ZERO))),
            StmtKind::Call { result: Some(result), callee, arguments }
                if arguments.len() == 1 && magnitude(callee).is_some() =>
            {
                Op::Assign(self.variable(*result), self.magnitude(arguments[0], magnitude(callee).unwrap_or_default()))
            }
            StmtKind::Call { result, callee, arguments } => Op::Call {
                result: result.map(|var| self.variable(var)),
                callee: match self.function.callee_name(*callee) {
                    Some(name) if *name == self.function.name && self.whole => Callee::Itself,
                    Some(name) if libc::DIVISIONS.contains(&name.as_str()) && arguments.len() == 2 => {
                        Callee::Divide(self.program.field(&"quot".into()), self.program.field(&"rem".into()))
                    }
                    name => name.and_then(|name| libc::builtin(name)).map_or(Callee::Unseen, Callee::Builtin),
                },
                arguments: arguments.iter().map(|&argument| self.value(argument)).collect(),
            },
            StmtKind::If { condition, then, otherwise } => {
                let condition = self.test(*condition);
                let test = self.emit(Op::Unsupported, id);
                self.block(then, targets);
                let skip = (!otherwise.is_empty()).then(|| self.emit(Op::Unsupported, id));
                self.program.ops[test].0 = Op::JumpUnless(condition, self.program.ops.len());
                self.block(otherwise, targets);
                if let Some(skip) = skip {
                    self.program.ops[skip].0 = Op::Jump(self.program.ops.len());
                }
                return;
            }
            StmtKind::Loop { label, head, body, tail } => {
                let start = self.emit(Op::Round, id);
                self.block(head, targets);
                self.block(body, targets);
                targets.push((Point::Tail(*label), self.program.ops.len()));
                self.block(tail, targets);
                self.emit(Op::Jump(start), id);
                return targets.push((Point::After(*label), self.program.ops.len()));
            }
            StmtKind::Scope { label, body } => {
                self.block(body, targets);
                return targets.push((Point::After(*label), self.program.ops.len()));
            }
            StmtKind::Break(label) => return self.jump(Point::After(*label), id),
            StmtKind::Continue(label) => return self.jump(Point::Tail(*label), id),
            StmtKind::Goto(label) => return self.jump(Point::Target(*label), id),
            StmtKind::Target(label) => return targets.push((Point::Target(*label), self.program.ops.len())),
            StmtKind::Return(value) => Op::Return(value.map(|value| {
                let value = self.value(value);
                self.node(Node::Convert(value, Conversion::to(&self.function.returns)))
            })),
            StmtKind::Opaque(_) => Op::Unsupported,
        };
        self.emit(op, id);
    }

    fn node(&mut self, node: Node) -> NodeId {
        self.program.nodes.push(node);
        self.program.nodes.len() as NodeId - 1
    }

    fn variable(&mut self, var: VarId) -> Target {
        let register = self.register(var);
        match self.program.registers[register as usize] {
            Register { boxed: Some(_), conversion, .. } => {
                Target::Memory(self.node(Node::Register(register)), conversion)
            }
            Register { conversion, .. } => Target::Register(register, conversion),
        }
    }

    fn target(&mut self, place: ExprId) -> Target {
        let expr = &self.function.expressions[place];
        let address = match &expr.kind {
            ExprKind::Var(var) => return self.variable(*var),
            ExprKind::Deref(pointer) => self.pointer(*pointer),
            ExprKind::Field(record, name) => {
                let node = Node::Field(self.address(*record), self.program.field(name));
                self.node(node)
            }
            _ => self.node(Node::Constant(Value::Unknown)),
        };
        Target::Memory(address, Conversion::to(&expr.ty))
    }

    fn address(&mut self, place: ExprId) -> NodeId {
        match self.target(place) {
            Target::Memory(address, _) => address,
            Target::Register(..) => self.node(Node::Constant(Value::Unknown)),
        }
    }

    /// A field that is indexed and whose type is not known may be an array, as well as a pointer to one.
    fn pointer(&mut self, id: ExprId) -> NodeId {
        let expressions = &self.function.expressions;
        if let ExprKind::Binary(BinaryOp::Add, base, offset) = expressions[id].kind
            && let (ExprKind::Field(..), Type::Unknown) = (&expressions[base].kind, &expressions[base].ty)
        {
            let elements = Node::Elements { of: self.address(base), length: UNBOUNDED, width: 0 };
            let sum = Node::Binary(BinaryOp::Add, self.node(elements), self.value(offset));
            return self.node(sum);
        }
        self.value(id)
    }

    /// `abs` and its kin are compiled as the choice that they make, so that it shows whether both ways were taken.
    fn magnitude(&mut self, argument: ExprId, conversion: Conversion) -> NodeId {
        let (argument, zero) = (self.value(argument), self.node(Node::Constant(Value::ZERO)));
        let value = self.node(Node::Convert(argument, conversion));
        let negative = self.node(Node::Binary(BinaryOp::Lt, value, zero));
        let negated = self.node(Node::Unary(UnaryOp::Negate, value));
        self.program.tests.push((negative, self.current));
        self.node(Node::Select(negative, negated, value))
    }

    fn test(&mut self, id: ExprId) -> NodeId {
        let node = self.value(id);
        let mut inner = node;
        while let Node::Unary(UnaryOp::Not, operand) = self.program.nodes[inner as usize] {
            inner = operand;
        }
        if !matches!(
            self.program.nodes[inner as usize],
            Node::Constant(_) | Node::Binary(BinaryOp::And | BinaryOp::Or, ..)
        ) {
            self.program.tests.push((node, self.current));
        }
        node
    }

    fn value(&mut self, id: ExprId) -> NodeId {
        let expr = &self.function.expressions[id];
        let conversion = Conversion::to(&expr.ty);
        let node = match &expr.kind {
            ExprKind::Int(n) => {
                self.program.literals.push((id, self.program.nodes.len() as NodeId));
                Node::Constant(Value::integer(*n).converted(conversion))
            }
            ExprKind::Float(x) => Node::Constant(Value::Double(*x).converted(conversion)),
            ExprKind::Text(bytes) => {
                self.program.texts.push(bytes.clone());
                Node::Text(self.program.texts.len() as u32 - 1)
            }
            ExprKind::Var(_) | ExprKind::Deref(_) | ExprKind::Field(..) => match (self.target(id), &expr.ty) {
                (Target::Register(register, _), _) => Node::Register(register),
                (Target::Memory(of, _), Type::Array(element, length)) => {
                    Node::Elements { of, length: length.unwrap_or(UNBOUNDED), width: width_of(element) }
                }
                (Target::Memory(address, conversion), _) => Node::Load(address, conversion),
            },
            ExprKind::AddressOf(place) => return self.address(*place),
            ExprKind::Unary(op, operand) => Node::Unary(*op, self.value(*operand)),
            ExprKind::Binary(op @ (BinaryOp::And | BinaryOp::Or), left, right) => {
                Node::Binary(*op, self.test(*left), self.test(*right))
            }
            ExprKind::Binary(op, left, right) => Node::Binary(*op, self.value(*left), self.value(*right)),
            ExprKind::Select(condition, then, otherwise) => {
                let select = Node::Select(self.test(*condition), self.value(*then), self.value(*otherwise));
                Node::Convert(self.node(select), conversion)
            }
            ExprKind::Cast(operand) => Node::Convert(self.value(*operand), conversion),
            ExprKind::SizeOf(ty) => Node::Constant(Value::Int(size_of(ty) as i64, IntType::SIZE)),
            ExprKind::Function(_) | ExprKind::Unknown => Node::Constant(Value::Unknown),
        };
        self.node(node)
    }
}
