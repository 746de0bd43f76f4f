//! Data flow in the normal form: what each statement reads and writes, what is live, which definitions reach a use,
//! and the webs that definitions and uses form.
//!
//! Every answer errs towards a dependence, under one assumption: pointers that come from outside (parameters and
//! globals) reach different memory, unless the function itself links them.

mod access;
mod control;
mod interface;
mod liveness;
mod regions;
mod webs;

use std::ops::Range;

use index_vec::IndexVec;
use plansight_model::chunk::Datum;
use plansight_model::normal::{Function, StmtId, VarId};

use self::control::Control;
pub use self::interface::{Interface, Interfaces, Port};
use self::liveness::Liveness;

index_vec::define_index_type! { pub struct WebId = u32; }

/// Somewhere that holds a value: a variable, a region of memory, the world or the result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Location(u32);

impl Location {
    const WORLD: Self = Self(0);
    const RESULT: Self = Self(1);

    fn value(var: VarId) -> Self {
        Self(2 + 2 * var.raw())
    }

    /// The region that this variable leads.
    fn memory(leader: VarId) -> Self {
        Self(3 + 2 * leader.raw())
    }

    fn count(function: &Function) -> usize {
        2 + 2 * function.variables.len()
    }

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Read,
    /// Replaces the whole value.
    Write,
    /// Writes a part, or may not write at all: earlier definitions survive it.
    Update,
}

/// The field that an access is confined to, as a hash of its name. The world has two parts, input and output.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Part(u16);

impl Part {
    pub const WHOLE: Self = Self(0);
    pub const INPUT: Self = Self(1);
    const OUTPUT: Self = Self(2);

    fn field(name: &str) -> Self {
        Self(name.bytes().fold(0u16, |hash, byte| hash.wrapping_mul(31).wrapping_add(byte.into())) | 1 << 15)
    }

    pub fn overlaps(self, other: Self) -> bool {
        self == other || self == Self::WHOLE || other == Self::WHOLE
    }
}

/// One read or write. A statement's reads come before its `Write`.
#[derive(Clone, Copy, Debug)]
pub struct Access {
    pub statement: StmtId,
    pub mode: Mode,
    pub location: Location,
    pub part: Part,
    pub web: WebId,
    /// One region of memory may go by several names: this is the one that the access uses.
    pub datum: Datum,
    /// For a read, the earliest `Write` that reaches it. None where an older value may.
    since: Option<StmtId>,
}

impl Access {
    pub fn writes(&self) -> bool {
        self.mode != Mode::Read
    }
}

/// Definitions and uses that reach one another: one instance of a variable. A region of memory is always one web.
#[derive(Clone, Copy, Debug)]
pub struct Web {
    pub datum: Datum,
    pub location: Location,
    /// It holds a value when the function starts.
    pub given: bool,
    /// The caller may read it afterwards.
    pub external: bool,
    /// Unknown functions and pointers of unknown origin may read and write it.
    pub shared: bool,
}

/// What is true of a location throughout the function; see [`Web`].
#[derive(Clone, Copy, Debug, Default)]
struct Exposure {
    given: bool,
    external: bool,
    shared: bool,
}

/// What a statement does besides its listed accesses.
#[derive(Clone, Copy, Debug, Default)]
pub struct Effects {
    /// It may read every shared web.
    pub reads_shared: bool,
    /// It may update every shared web.
    pub writes_shared: bool,
    /// It calls a function that does not return.
    pub ends: bool,
}

/// The data flow of one function. Time and memory are linear in its size.
#[derive(Debug)]
pub struct Flow {
    pub webs: IndexVec<WebId, Web>,
    /// Ordered by statement.
    accesses: Vec<Access>,
    /// Where each statement's accesses start, and where the last one's end.
    first_access: Vec<u32>,
    effects: IndexVec<StmtId, Effects>,
    control: Control,
    liveness: Liveness,
    uses: webs::Uses,
}

impl Flow {
    pub fn new(function: &Function) -> Self {
        let access::Collected { mut accesses, first_access, effects, exposure } = access::collect(function);
        let control = Control::new(function, &effects);
        let liveness = Liveness::new(&accesses, &effects, &exposure, &control);
        let webs = webs::weave(function, &mut accesses, &effects, &exposure, &control, &liveness);
        let uses = webs::Uses::new(&accesses, webs.len());
        Self { webs, accesses, first_access, effects, control, liveness, uses }
    }

    /// The accesses of a run of statements, in order.
    pub fn accesses(&self, statements: Range<StmtId>) -> &[Access] {
        let at = |statement: StmtId| self.first_access[statement.index()] as usize;
        &self.accesses[at(statements.start)..at(statements.end)]
    }

    /// The accesses of one statement, without those of the statements inside it.
    pub fn own_accesses(&self, statement: StmtId) -> &[Access] {
        self.accesses(statement..statement + 1)
    }

    pub fn effects(&self, statement: StmtId) -> Effects {
        self.effects[statement]
    }

    /// Whether a run of statements may touch shared webs that its accesses do not list.
    pub fn touches_shared(&self, statements: Range<StmtId>) -> bool {
        self.effects[statements].iter().any(|it| it.reads_shared || it.writes_shared)
    }

    /// The statements that read a web, in order.
    pub fn readers(&self, web: WebId) -> &[StmtId] {
        self.uses.of(web, false)
    }

    /// The statements that write a web, in order.
    pub fn writers(&self, web: WebId) -> &[StmtId] {
        self.uses.of(web, true)
    }

    /// Whether a run of statements holds a `break`, `continue`, `goto`, `return` or call that does not return.
    pub fn jumps(&self, statements: Range<StmtId>) -> bool {
        self.control.jumps(statements)
    }

    /// Whether the value that a location holds just before a statement may yet be read.
    pub fn is_live_before(&self, statement: StmtId, location: Location) -> bool {
        self.liveness.holds(&self.liveness.before(statement.index()), location)
    }

    /// A test of whether a location may be read once control has left a run of statements, by whichever exit.
    pub fn live_after(&self, statements: Range<StmtId>) -> impl Fn(Location) -> bool {
        let mut live = liveness::Set::default();
        self.control.exits(statements.clone(), &statements).for_each(|exit| self.liveness.add_before(exit, &mut live));
        move |location| self.liveness.holds(&live, location)
    }

    /// The writers of a web whose value may still be there when a statement starts, in order. Each answer costs a walk
    /// over the function, so passes that ask about every statement use the webs themselves.
    pub fn reaching_definitions(&self, statement: StmtId, web: WebId) -> Vec<StmtId> {
        let location = self.webs[web].location;
        let mut reaching = Vec::new();
        self.control.walk_back(statement, |earlier| {
            let writes = self.own_accesses(earlier).iter().filter(|it| it.location == location && it.writes());
            if writes.clone().any(|it| it.web == web) {
                reaching.push(earlier);
            }
            writes.clone().all(|it| it.mode == Mode::Update)
        });
        reaching.sort_unstable();
        reaching
    }
}
