//! Which pointers may reach the same memory.
//!
//! Each variable starts with a region of its own: its elements, or all that can be reached through it. Copying a
//! pointer unites two regions, for the whole function.

use petgraph::unionfind::UnionFind;
use plansight_model::normal::{Function, Storage, VarId};
use plansight_model::types::Type;

/// What a value may point to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Pointee {
    Nothing,
    /// The region of this variable.
    Through(VarId),
    /// This variable itself.
    Variable(VarId),
    /// Newly allocated memory.
    Fresh,
    /// Anything that is shared.
    Unknown,
}

// What is known of a region.
/// It is known to exist: a variable of unknown type may be a mere number.
pub(super) const REAL: u8 = 1;
/// It has memory besides the variables that it holds.
pub(super) const STORAGE: u8 = 2;
// These three are as for a `Web`.
pub(super) const GIVEN: u8 = 4;
pub(super) const EXTERNAL: u8 = 8;
pub(super) const SHARED: u8 = 16;
/// It may be any shared memory.
pub(super) const WILD: u8 = 32;

/// A region that holds more variables is wild, so that an access through a pointer stays a bounded amount of work.
const MAX_HELD: usize = 8;

#[derive(Clone, Copy, Default)]
struct Member {
    flags: u8,
    /// Its address is kept in its region.
    held: bool,
    /// Its address is given to unknown code.
    escapes: bool,
    /// The one variable that its pointer comes from, or itself if there are several or it has memory of its own.
    origin: Option<VarId>,
}

pub(super) struct Regions {
    sets: UnionFind<u32>,
    members: Vec<Member>,
    /// The held variables, by leader. Filled by `settle`.
    held: Vec<(VarId, VarId)>,
}

pub(super) fn is_number(ty: &Type) -> bool {
    ty.is_integer() || ty.is_float()
}

impl Regions {
    pub fn new(function: &Function) -> Self {
        let members = function.variables.iter_enumerated().map(|(var, variable)| {
            let outside = match variable.storage {
                _ if is_number(&variable.ty) => 0,
                Storage::Parameter => STORAGE | GIVEN | EXTERNAL,
                Storage::Global | Storage::Static => STORAGE | GIVEN | EXTERNAL | SHARED,
                Storage::Local | Storage::Temporary => 0,
            };
            let own = match variable.ty {
                Type::Array(..) => REAL | STORAGE,
                Type::Record(_) => STORAGE,
                Type::Pointer(_) => REAL,
                _ => 0,
            };
            let flags = outside | own;
            Member { flags, origin: (flags & STORAGE != 0).then_some(var), ..Member::default() }
        });
        Self { sets: UnionFind::new(function.variables.len()), members: members.collect(), held: Vec::new() }
    }

    pub fn mark(&mut self, var: VarId, flags: u8) {
        self.members[var.index()].flags |= flags;
    }

    /// Notes that a pointer is stored in `var`, or somewhere in its region.
    pub fn store(&mut self, var: VarId, pointee: Pointee) {
        match pointee {
            Pointee::Nothing => {}
            Pointee::Through(other) => drop(self.sets.union(var.raw(), other.raw())),
            Pointee::Variable(other) => {
                self.members[other.index()].held = true;
                self.mark(var, REAL);
                self.sets.union(var.raw(), other.raw());
            }
            Pointee::Fresh => self.mark(var, REAL | STORAGE),
            Pointee::Unknown => self.mark(var, STORAGE | EXTERNAL | SHARED | WILD),
        }
    }

    /// Notes that a pointer is assigned to `var` itself.
    pub fn assign(&mut self, var: VarId, pointee: Pointee) {
        self.store(var, pointee);
        let source = match pointee {
            Pointee::Nothing => return,
            Pointee::Through(other) => self.origin(other),
            _ => var,
        };
        let origin = &mut self.members[var.index()].origin;
        *origin = Some(if origin.is_none_or(|origin| origin == source) { source } else { var });
    }

    /// Notes that unknown code gets a pointer, and may keep it.
    pub fn escape(&mut self, pointee: Pointee) {
        match pointee {
            Pointee::Through(var) => self.mark(var, EXTERNAL | SHARED),
            Pointee::Variable(var) => {
                self.members[var.index()].escapes = true;
                self.store(var, Pointee::Unknown);
            }
            _ => {}
        }
    }

    /// Gathers what is known of each region at its leader. The questions below are asked after this.
    pub fn settle(&mut self) {
        for var in (0..self.members.len()).map(VarId::new) {
            let (leader, member) = (VarId::from_raw(self.sets.find_mut(var.raw())), self.members[var.index()]);
            self.mark(leader, member.flags);
            if member.held {
                self.held.push((leader, var));
            }
        }
        self.held.sort_unstable();
        for region in self.held.chunk_by(|a, b| a.0 == b.0).filter(|region| region.len() > MAX_HELD) {
            self.members[region[0].0.index()].flags |= STORAGE | EXTERNAL | SHARED | WILD;
        }
    }

    pub fn leader(&self, var: VarId) -> VarId {
        VarId::from_raw(self.sets.find(var.raw()))
    }

    pub fn flags(&self, leader: VarId) -> u8 {
        self.members[leader.index()].flags
    }

    /// The variables that a pointer into a region may point to, where they are few enough to list.
    pub fn held(&self, leader: VarId) -> impl ExactSizeIterator<Item = VarId> {
        let held = &self.held[self.held.partition_point(|it| it.0 < leader)..];
        let count = held.partition_point(|it| it.0 == leader);
        held[..if count > MAX_HELD { 0 } else { count }].iter().map(|it| it.1)
    }

    /// Whether unknown code may have a variable's address.
    pub fn escapes(&self, var: VarId) -> bool {
        let member = self.members[var.index()];
        member.escapes || member.held && self.flags(self.leader(var)) & SHARED != 0
    }

    /// The variable whose name suits the memory reached through `var`: after `p = items`, `*p` is part of `items`.
    pub fn origin(&self, var: VarId) -> VarId {
        self.members[var.index()].origin.unwrap_or(var)
    }
}
