//! Reaching definitions, gathered into webs.
//!
//! One pass in source order carries the definition that each variable holds. Where paths join and the variable is
//! live, the definitions that arrive are united. A back edge needs no second pass, since it only unites.

use index_vec::IndexVec;
use petgraph::unionfind::UnionFind;
use plansight_model::chunk::Datum;
use plansight_model::normal::{Function, StmtId, StmtKind, Storage};

use super::control::Control;
use super::liveness::{Liveness, Set};
use super::{Access, Effects, Exposure, Location, Mode, Web, WebId};

/// The definitions of one variable that reach some point.
#[derive(Clone, Copy)]
struct Reaching {
    /// One of them. The number of a location stands for the value that it starts with.
    definition: u32,
    earliest: Option<StmtId>,
}

/// Sets each access's web, datum and earliest definition, and returns the webs.
pub(super) fn weave(
    function: &Function,
    accesses: &mut [Access],
    effects: &IndexVec<StmtId, Effects>,
    exposure: &[Exposure],
    control: &Control,
    liveness: &Liveness,
) -> IndexVec<WebId, Web> {
    let at_start = liveness.before(0);
    let mut current: Vec<_> =
        (0..exposure.len() as u32).map(|it| Reaching { definition: it, earliest: None }).collect();
    // Only a variable with several definitions needs following: any other holds the same one wherever it is read.
    let mut several = Set::default();
    let mut writes = 0;
    for access in accesses.iter().filter(|it| it.mode == Mode::Write) {
        let earlier = current[access.location.index()].earliest.replace(access.statement);
        if let Some(bit) = liveness.bit(access.location) {
            several[bit / 64] |=
                u64::from(earlier.is_some() || liveness.holds(&at_start, access.location)) << (bit % 64);
        }
        writes += 1;
    }
    let has_several = |location| liveness.bit(location).is_some_and(|bit| several[bit / 64] >> (bit % 64) & 1 != 0);
    for (var, variable) in function.variables.iter_enumerated() {
        let location = Location::value(var);
        if has_several(location) || liveness.bit(location).is_none() && variable.storage != Storage::Temporary {
            current[location.index()].earliest = None;
        }
    }

    let mut definitions = UnionFind::<u32>::new(exposure.len() + writes);
    let mut next_definition = exposure.len() as u32;
    let mut joins = Joins::new(control, liveness, several);
    if control.nodes[0].joins {
        joins.arrive(0, &current, &mut definitions);
    }
    let (mut last_entry, mut last_shared_write) = (None, None);
    let statements = function.statements.iter_enumerated();
    let mut targets = statements.filter(|(_, it)| matches!(it.kind, StmtKind::Target(_))).map(|it| it.0).peekable();
    let mut pending = accesses.iter_mut().peekable();
    for (id, statement) in function.statements.iter_enumerated() {
        let node = control.nodes[id.index()];
        if node.joins {
            joins.leave(id.index(), &mut current, &mut definitions);
        }
        // A `goto` may bring a definition from anywhere to its target, and from there round an enclosing loop.
        let is_loop = matches!(statement.kind, StmtKind::Loop { .. });
        if targets.next_if_eq(&id).is_some() || is_loop && targets.peek().is_some_and(|&it| it < statement.end) {
            last_entry = Some(id);
        }
        while let Some(access) = pending.next_if(|it| it.statement == id) {
            let (reaching, shared) = (&mut current[access.location.index()], exposure[access.location.index()].shared);
            if access.mode == Mode::Write && has_several(access.location) {
                // Unseen code may use any definition of a shared variable, so it is all one web.
                *reaching = Reaching { definition: next_definition, earliest: Some(id) };
                if shared {
                    definitions.union(next_definition, access.location.0);
                }
                next_definition += 1;
            }
            access.web = WebId::from_raw(reaching.definition);
            access.since =
                reaching.earliest.filter(|&it| Some(it) >= last_entry.max(last_shared_write.filter(|_| shared)));
        }
        if effects[id].writes_shared {
            last_shared_write = Some(id);
        }
        for to in &node.next[usize::from(node.next[0] == node.next[1])..] {
            if control.nodes[*to as usize].joins && *to as usize != function.statements.len() {
                joins.arrive(*to as usize, &current, &mut definitions);
            }
        }
    }

    // Webs are numbered as they first appear, and an argument comes first.
    let mut webs: IndexVec<WebId, Web> = IndexVec::with_capacity(liveness.followed.len() + 8);
    let mut web_of = vec![None; definitions.len()];
    let mut counts = vec![0u16; function.variables.len()];
    let mut web = |definition: u32, location: Location, mut datum: Datum, argument: bool| {
        let Exposure { given, external, shared } = exposure[location.index()];
        // Code that nothing reaches has definitions of its own, which must not split a shared variable.
        let definition = if shared { location.0 } else { definition };
        let id = *web_of[definitions.find_mut(definition) as usize].get_or_insert_with(|| {
            if let Datum::Value { var, web } = &mut datum {
                *web = counts[var.index()];
                counts[var.index()] = web.saturating_add(1);
            }
            webs.push(Web { datum, location, given: given || argument, external, shared })
        });
        (id, webs[id].datum)
    };
    for &var in &function.parameters {
        let location = Location::value(var);
        if liveness.holds(&at_start, location) {
            web(location.0, location, Datum::Value { var, web: 0 }, true);
        }
    }
    for access in accesses {
        let (id, datum) = web(access.web.raw(), access.location, access.datum, false);
        access.web = id;
        if matches!(datum, Datum::Value { .. }) {
            access.datum = datum;
        }
    }
    webs
}

/// What has arrived at each place where paths join, for each variable that is live there and has several definitions.
struct Joins<'a> {
    liveness: &'a Liveness,
    several: Set,
    /// By node.
    first_slot: Vec<u32>,
    slots: Vec<Option<Reaching>>,
}

impl<'a> Joins<'a> {
    fn new(control: &Control, liveness: &'a Liveness, several: Set) -> Self {
        let mut slots = 0;
        let first_slot = control.nodes.iter().enumerate().map(|(at, node)| {
            let first = slots;
            if node.joins {
                slots += liveness.words(at).zip(several).map(|(live, mask)| (live & mask).count_ones()).sum::<u32>();
            }
            first
        });
        Self { liveness, several, first_slot: first_slot.collect(), slots: vec![None; slots as usize] }
    }

    fn each(&mut self, node: usize, mut visit: impl FnMut(Location, &mut Option<Reaching>)) {
        let mut slot = self.first_slot[node] as usize;
        for (word, live) in self.liveness.words(node).enumerate() {
            let mut bits = live & self.several[word];
            while bits != 0 {
                visit(self.liveness.followed[64 * word + bits.trailing_zeros() as usize], &mut self.slots[slot]);
                bits &= bits - 1;
                slot += 1;
            }
        }
    }

    fn arrive(&mut self, node: usize, current: &[Reaching], definitions: &mut UnionFind<u32>) {
        self.each(node, |location, slot| {
            let arriving = current[location.index()];
            let there = slot.get_or_insert(arriving);
            there.earliest = there.earliest.min(arriving.earliest);
            definitions.union(there.definition, arriving.definition);
        });
    }

    fn leave(&mut self, node: usize, current: &mut [Reaching], definitions: &mut UnionFind<u32>) {
        self.each(node, |location, slot| {
            current[location.index()] =
                *slot.get_or_insert_with(|| Reaching { definition: definitions.new_set(), earliest: None });
        });
    }
}

/// For each web, the statements that read it and those that write it.
#[derive(Debug)]
pub(super) struct Uses {
    starts: Vec<u32>,
    statements: Vec<StmtId>,
}

impl Uses {
    pub fn new(accesses: &[Access], webs: usize) -> Self {
        let list = |access: &Access| 2 * access.web.index() + usize::from(access.writes());
        let mut starts = vec![0; 2 * webs + 1];
        accesses.iter().for_each(|access| starts[list(access)] += 1);
        (1..starts.len()).for_each(|at| starts[at] += starts[at - 1]);
        let mut statements = vec![StmtId::new(0); accesses.len()];
        for access in accesses.iter().rev() {
            starts[list(access)] -= 1;
            statements[starts[list(access)] as usize] = access.statement;
        }
        Self { starts, statements }
    }

    pub fn of(&self, web: WebId, writes: bool) -> &[StmtId] {
        let list = 2 * web.index() + usize::from(writes);
        &self.statements[self.starts[list] as usize..self.starts[list + 1] as usize]
    }
}
