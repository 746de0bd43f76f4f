//! What each statement reads and writes.

use index_vec::IndexVec;
use plansight_model::chunk::Datum;
use plansight_model::libc::{self, Effect};
use plansight_model::normal::{ExprId, ExprKind, Function, StmtId, StmtKind, Storage, VarId, Variable};
use plansight_model::operator::BinaryOp;
use plansight_model::plan::HOLE_PREFIX;
use plansight_model::types::Type;

use super::regions::{EXTERNAL, GIVEN, Pointee, REAL, Regions, SHARED, STORAGE, WILD, is_number};
use super::{Access, Effects, Exposure, Location, Mode, Part, WebId};

pub(super) struct Collected {
    /// Their webs are not yet known.
    pub accesses: Vec<Access>,
    pub first_access: Vec<u32>,
    pub effects: IndexVec<StmtId, Effects>,
    /// By location.
    pub exposure: Vec<Exposure>,
}

/// What an access names, before it is known which pointers share a region.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Place {
    Value(VarId),
    Memory(VarId),
    /// Wherever a pointer of unknown origin points.
    Anywhere,
    World,
    Result,
    /// A constant, such as a string.
    Nowhere,
}

struct Collector<'a> {
    function: &'a Function,
    regions: Regions,
    statement: StmtId,
    found: Vec<(StmtId, Mode, Place, Part)>,
    effects: IndexVec<StmtId, Effects>,
    /// By variable.
    assigned: Vec<bool>,
    errno: Option<VarId>,
}

pub(super) fn collect(function: &Function) -> Collected {
    let mut collector = Collector {
        function,
        regions: Regions::new(function),
        statement: StmtId::new(0),
        found: Vec::with_capacity(4 * function.statements.len()),
        effects: index_vec::index_vec![Effects::default(); function.statements.len()],
        assigned: vec![false; function.variables.len()],
        errno: function.variables.position(|it| it.storage == Storage::Global && it.name == "errno"),
    };
    for (id, statement) in function.statements.iter_enumerated() {
        collector.statement = id;
        collector.statement(&statement.kind);
    }
    collector.resolve()
}

impl Collector<'_> {
    fn note(&mut self, mode: Mode, place: Place, part: Part) {
        if let (Place::Value(var), true) = (place, mode != Mode::Read) {
            self.assigned[var.index()] = true;
        }
        self.found.push((self.statement, mode, place, part));
    }

    fn statement(&mut self, kind: &StmtKind) {
        match kind {
            StmtKind::Assign { target, value } => {
                let (pointee, _) = self.value(*value);
                if let ExprKind::Var(var) = self.function.expressions[*target].kind {
                    return self.define(var, pointee);
                }
                let (place, part) = self.place(*target);
                match place {
                    _ if is_number(&self.function.expressions[*target].ty) => {}
                    Place::Value(var) | Place::Memory(var) => self.regions.store(var, pointee),
                    _ => self.regions.escape(pointee),
                }
                self.note(Mode::Update, if place == Place::Nowhere { Place::Anywhere } else { place }, part);
            }
            StmtKind::Clear(var) => self.define(*var, Pointee::Nothing),
            StmtKind::Call { result, callee, arguments } => {
                let pointee = self.call(*callee, arguments);
                if let Some(var) = *result {
                    self.define(var, pointee);
                }
            }
            StmtKind::If { condition, .. } => drop(self.value(*condition)),
            StmtKind::Return(Some(value)) => {
                if let (Pointee::Through(var), _) = self.value(*value) {
                    self.regions.mark(var, EXTERNAL);
                }
                self.note(Mode::Update, Place::Result, Part::WHOLE);
            }
            StmtKind::Opaque(variables) => {
                for &var in variables {
                    let is_array = matches!(self.function.variables[var].ty, Type::Array(..));
                    self.hand_over(if is_array { Pointee::Through(var) } else { Pointee::Variable(var) });
                }
                // It may use any memory, not only what it names.
                self.function.parameters.iter().for_each(|&var| self.regions.mark(var, SHARED));
                self.note(Mode::Read, Place::Anywhere, Part::WHOLE);
                self.note(Mode::Update, Place::Anywhere, Part::WHOLE);
            }
            _ => {}
        }
    }

    /// Gives a whole variable a new value.
    fn define(&mut self, var: VarId, pointee: Pointee) {
        match &self.function.variables[var].ty {
            Type::Array(..) => self.note(Mode::Update, Place::Memory(var), Part::WHOLE),
            ty => {
                if !is_number(ty) {
                    self.regions.assign(var, pointee);
                }
                self.note(Mode::Write, Place::Value(var), Part::WHOLE);
            }
        }
    }

    /// Notes what a call does, and returns what its result may point to.
    fn call(&mut self, callee: ExprId, arguments: &[ExprId]) -> Pointee {
        self.value(callee);
        let name = self.function.callee_name(callee).map_or("", |name| name);
        let Some(effect) = libc::effect(name).or(name.starts_with(HOLE_PREFIX).then_some(Effect::Pure)) else {
            for &argument in arguments {
                let (pointee, _) = self.value(argument);
                self.hand_over(pointee);
            }
            self.note(Mode::Read, Place::Anywhere, Part::WHOLE);
            self.note(Mode::Update, Place::Anywhere, Part::WHOLE);
            return Pointee::Unknown;
        };
        let mut first = Pointee::Nothing;
        for (position, &argument) in arguments.iter().enumerate() {
            let (pointee, _) = self.value(argument);
            let (read, written) = match effect {
                Effect::WritesFirst | Effect::Frees => (true, position == 0),
                Effect::ReadsInto(at) => (position != at, position == at),
                Effect::Scans(from) => (position < from, position >= from),
                _ => (true, false),
            };
            if read {
                self.reach(Mode::Read, pointee);
            }
            if written {
                match pointee {
                    Pointee::Through(var) => self.regions.mark(var, REAL),
                    // `getline(&line, ...)` stores a pointer.
                    Pointee::Variable(var) if self.function.variables[var].ty.element().is_some() => {
                        self.regions.store(var, Pointee::Fresh);
                    }
                    _ => {}
                }
                self.reach(Mode::Update, pointee);
            }
            if position == 0 {
                first = pointee;
            }
        }
        let may_fail = match effect {
            Effect::Pure => arguments.first().is_some_and(|&it| self.function.expressions[it].ty.is_float()),
            Effect::WritesFirst | Effect::Frees => false,
            _ => true,
        };
        if let Some(errno) = self.errno.filter(|_| may_fail) {
            self.note(Mode::Update, Place::Value(errno), Part::WHOLE);
        }
        self.effects[self.statement].ends = effect == Effect::Ends;
        match effect {
            Effect::ReturnsInput | Effect::ReadsInto(_) | Effect::Scans(_) => {
                self.note(Mode::Read, Place::World, Part::INPUT);
                self.note(Mode::Update, Place::World, Part::INPUT);
            }
            Effect::Prints | Effect::Ends => self.note(Mode::Update, Place::World, Part::OUTPUT),
            _ => {}
        }
        match effect {
            Effect::Allocates if name.contains("realloc") && first != Pointee::Nothing => first,
            Effect::Allocates => Pointee::Fresh,
            Effect::ReturnsInput => Pointee::Nothing,
            // As `strchr`, `strcpy` and `fgets` do.
            _ => first,
        }
    }

    /// Gives a pointer to unknown code.
    fn hand_over(&mut self, pointee: Pointee) {
        self.reach(Mode::Read, pointee);
        self.reach(Mode::Update, pointee);
        self.regions.escape(pointee);
    }

    /// An access to all that a pointer leads to.
    fn reach(&mut self, mode: Mode, pointee: Pointee) {
        self.note(mode, pointee.into(), Part::WHOLE);
        if let Pointee::Variable(var) = pointee
            && !is_number(&self.function.variables[var].ty)
        {
            self.note(mode, Place::Memory(var), Part::WHOLE);
        }
    }

    /// Notes the reads that find a place, but no access to the place itself.
    fn place(&mut self, id: ExprId) -> (Place, Part) {
        let expr = &self.function.expressions[id];
        let (place, part) = match &expr.kind {
            ExprKind::Var(var) if matches!(self.function.variables[*var].ty, Type::Array(..)) => {
                (Place::Memory(*var), Part::WHOLE)
            }
            ExprKind::Var(var) => (Place::Value(*var), Part::WHOLE),
            ExprKind::Field(record, name) => (self.place(*record).0, Part::field(name)),
            ExprKind::Deref(pointer) => {
                let (pointee, part) = self.value(*pointer);
                if let Pointee::Through(var) = pointee {
                    self.regions.mark(var, REAL);
                }
                (pointee.into(), part)
            }
            _ => (self.value(id).0.into(), Part::WHOLE),
        };
        (place, if matches!(expr.ty, Type::Record(_)) { Part::WHOLE } else { part })
    }

    /// Notes an expression's reads. Returns what it may point to, and the field that it was loaded from.
    fn value(&mut self, id: ExprId) -> (Pointee, Part) {
        const NOTHING: (Pointee, Part) = (Pointee::Nothing, Part::WHOLE);
        let expressions = &self.function.expressions;
        let expr = &expressions[id];
        let is_pointer = |id: ExprId| expressions[id].ty.element().is_some();
        match expr.kind {
            ExprKind::Var(_) | ExprKind::Deref(_) | ExprKind::Field(..) => {
                let (place, part) = self.place(id);
                match (place, &expr.ty) {
                    (Place::Memory(_), Type::Array(..)) => {}
                    // The arrays inside a record belong to its region.
                    (Place::Value(var), Type::Record(_)) => self.reach(Mode::Read, Pointee::Variable(var)),
                    _ => self.note(Mode::Read, place, part),
                }
                match place {
                    _ if is_number(&expr.ty) => NOTHING,
                    Place::Value(var) | Place::Memory(var) => (Pointee::Through(var), part),
                    Place::Anywhere => (Pointee::Unknown, part),
                    _ => NOTHING,
                }
            }
            ExprKind::AddressOf(place) => match self.place(place) {
                (Place::Value(var), part) => (Pointee::Variable(var), part),
                (Place::Memory(var), part) => (Pointee::Through(var), part),
                (Place::Anywhere, part) => (Pointee::Unknown, part),
                _ => NOTHING,
            },
            ExprKind::Binary(op, left, right) => match (op, self.value(left), self.value(right)) {
                _ if is_number(&expr.ty) => NOTHING,
                (BinaryOp::Sub, ..) if is_pointer(right) => NOTHING,
                (BinaryOp::Add, (Pointee::Nothing, _), second) if !is_pointer(left) => second,
                (BinaryOp::Add, _, second) if is_pointer(right) => second,
                (BinaryOp::Add | BinaryOp::Sub | BinaryOp::BitAnd | BinaryOp::BitOr, first, _) => first,
                _ => NOTHING,
            },
            ExprKind::Select(condition, then, otherwise) => {
                self.value(condition);
                let pointee = match (self.value(then).0, self.value(otherwise).0) {
                    (Pointee::Nothing, only) | (only, Pointee::Nothing) => only,
                    (first @ (Pointee::Through(var) | Pointee::Variable(var)), second) => {
                        self.regions.store(var, first);
                        self.regions.store(var, second);
                        Pointee::Through(var)
                    }
                    (_, second) => {
                        self.regions.escape(second);
                        Pointee::Unknown
                    }
                };
                (pointee, Part::WHOLE)
            }
            // A pointer that passes through an integer is lost from sight.
            ExprKind::Cast(operand) => match self.value(operand) {
                (pointee, _) if is_number(&expr.ty) => {
                    if is_pointer(operand) {
                        self.regions.escape(pointee);
                    }
                    NOTHING
                }
                _ if matches!(expressions[operand].kind, ExprKind::Int(0)) => NOTHING,
                _ if is_pointer(id) && is_number(&expressions[operand].ty) => (Pointee::Unknown, Part::WHOLE),
                (pointee, _) => (pointee, Part::WHOLE),
            },
            ExprKind::Unary(_, operand) => {
                self.value(operand);
                NOTHING
            }
            ExprKind::Unknown => (Pointee::Unknown, Part::WHOLE),
            _ => NOTHING,
        }
    }

    /// Turns places into locations, now that the regions are known.
    fn resolve(self) -> Collected {
        let Self { function, mut regions, found, mut effects, assigned, .. } = self;
        regions.settle();
        let mut accesses = Vec::with_capacity(found.len());
        let mut first_access = Vec::with_capacity(function.statements.len() + 1);
        for (statement, mode, place, part) in found {
            first_access.resize(statement.index() + 1, accesses.len() as u32);
            let mut add = |location, datum| {
                accesses.push(Access { statement, mode, location, part, web: WebId::new(0), datum, since: None });
            };
            let mut is_wild = place == Place::Anywhere;
            match place {
                Place::Value(var) if !assigned[var.index()] && is_constant(&function.variables[var]) => {}
                Place::Value(var) => add(Location::value(var), Datum::Value { var, web: 0 }),
                Place::Memory(through) => {
                    let leader = regions.leader(through);
                    let (flags, held) = (regions.flags(leader), regions.held(leader));
                    is_wild = flags & REAL != 0 && flags & WILD != 0;
                    if flags & REAL != 0 && (flags & STORAGE != 0 || held.len() == 0) {
                        let is_named = |var: &VarId| function.variables[*var].storage != Storage::Temporary;
                        let name = [regions.origin(through), through, leader].into_iter().find(is_named);
                        let nameless = if is_wild { Datum::World } else { Datum::Memory(through) };
                        add(Location::memory(leader), name.map_or(nameless, Datum::Memory));
                    }
                    held.for_each(|var| add(Location::value(var), Datum::Value { var, web: 0 }));
                }
                Place::Anywhere | Place::World => add(Location::WORLD, Datum::World),
                Place::Result => add(Location::RESULT, Datum::Result),
                Place::Nowhere => {}
            }
            effects[statement].reads_shared |= is_wild && mode == Mode::Read;
            effects[statement].writes_shared |= is_wild && mode != Mode::Read;
        }
        first_access.resize(function.statements.len() + 1, accesses.len() as u32);

        let mut exposure = vec![Exposure { given: true, external: true, shared: false }; Location::count(function)];
        for (var, variable) in function.variables.iter_enumerated() {
            let (external, flags) = (matches!(variable.storage, Storage::Global | Storage::Static), regions.flags(var));
            exposure[Location::value(var).index()] =
                Exposure { given: external, external, shared: external || regions.escapes(var) };
            exposure[Location::memory(var).index()] =
                Exposure { given: flags & GIVEN != 0, external: flags & EXTERNAL != 0, shared: flags & SHARED != 0 };
        }
        Collected { accesses, first_access, effects, exposure }
    }
}

impl From<Pointee> for Place {
    fn from(pointee: Pointee) -> Self {
        match pointee {
            Pointee::Nothing | Pointee::Fresh => Self::Nowhere,
            Pointee::Through(var) => Self::Memory(var),
            Pointee::Variable(var) => Self::Value(var),
            Pointee::Unknown => Self::Anywhere,
        }
    }
}

/// A name in capitals with no declaration in sight, such as `EINTR`, is a macro from a header that was not read.
fn is_constant(variable: &Variable) -> bool {
    variable.storage == Storage::Global
        && variable.ty == Type::Unknown
        && !variable.name.bytes().any(|byte| byte.is_ascii_lowercase())
}
