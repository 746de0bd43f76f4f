//! Which locations may yet be read, before each statement.

use index_vec::IndexVec;
use plansight_model::normal::StmtId;

use super::control::Control;
use super::{Access, Effects, Exposure, Location, Mode};

/// At most 64 times this many locations are followed, which keeps the work linear. The rest count as always live.
const MAX_WORDS: usize = 8;

/// Loops that nest deeper than about this need more passes, and get none: their locations count as always live.
const MAX_PASSES: usize = 32;

/// A set of followed locations.
pub(super) type Set = [u64; MAX_WORDS];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Slot {
    Unused,
    AlwaysLive,
    Bit(u16),
}

#[derive(Debug)]
pub(super) struct Liveness {
    /// By location.
    slots: Vec<Slot>,
    /// By bit.
    pub followed: Vec<Location>,
    /// For each word of the set, a row with an entry for each node.
    rows: Vec<u64>,
    nodes: usize,
}

impl Liveness {
    pub fn new(
        accesses: &[Access],
        effects: &IndexVec<StmtId, Effects>,
        exposure: &[Exposure],
        control: &Control,
    ) -> Self {
        let mut slots = vec![Slot::Unused; exposure.len()];
        slots[Location::WORLD.index()] = Slot::AlwaysLive;
        slots[Location::RESULT.index()] = Slot::AlwaysLive;
        let mut followed = Vec::with_capacity(exposure.len());
        for access in accesses {
            if std::mem::replace(&mut slots[access.location.index()], Slot::AlwaysLive) == Slot::Unused {
                followed.push(access.location);
            }
        }
        if followed.len() > 64 * MAX_WORDS {
            // Those that are written most often have most to gain.
            let mut writes = vec![0u32; exposure.len()];
            accesses.iter().filter(|it| it.mode == Mode::Write).for_each(|it| writes[it.location.index()] += 1);
            followed.sort_by_key(|location| std::cmp::Reverse(writes[location.index()]));
            followed.truncate(64 * MAX_WORDS);
        }
        for (bit, location) in followed.iter().enumerate() {
            slots[location.index()] = Slot::Bit(bit as u16);
        }

        let nodes = control.nodes.len();
        let mut rows = vec![0; nodes * followed.len().div_ceil(64)];
        let mut killed = vec![0; rows.len()];
        for access in accesses {
            if let Slot::Bit(bit) = slots[access.location.index()] {
                let at = usize::from(bit / 64) * nodes + access.statement.index();
                match access.mode {
                    Mode::Read => rows[at] |= 1 << (bit % 64),
                    Mode::Write => killed[at] |= 1 << (bit % 64),
                    Mode::Update => {}
                }
            }
        }
        for ((row, killed), locations) in rows.chunks_mut(nodes).zip(killed.chunks(nodes)).zip(followed.chunks(64)) {
            let (mut external, mut shared) = (0, 0);
            for (bit, location) in locations.iter().enumerate() {
                external |= u64::from(exposure[location.index()].external) << bit;
                shared |= u64::from(exposure[location.index()].shared) << bit;
            }
            row[nodes - 1] = external;
            row.iter_mut().zip(effects).filter(|(_, it)| it.reads_shared).for_each(|(live, _)| *live |= shared);
            solve(row, killed, control);
        }
        Self { slots, followed, rows, nodes }
    }

    pub fn bit(&self, location: Location) -> Option<usize> {
        match self.slots[location.index()] {
            Slot::Bit(bit) => Some(bit.into()),
            _ => None,
        }
    }

    /// The words of the set that is live before a node.
    pub fn words(&self, node: usize) -> impl Iterator<Item = u64> {
        (0..self.followed.len().div_ceil(64)).map(move |word| self.rows[word * self.nodes + node])
    }

    pub fn add_before(&self, node: usize, set: &mut Set) {
        set.iter_mut().zip(self.words(node)).for_each(|(word, live)| *word |= live);
    }

    pub fn before(&self, node: usize) -> Set {
        let mut set = Set::default();
        self.add_before(node, &mut set);
        set
    }

    pub fn holds(&self, set: &Set, location: Location) -> bool {
        match self.slots[location.index()] {
            Slot::Unused => false,
            Slot::AlwaysLive => true,
            Slot::Bit(bit) => set[usize::from(bit / 64)] >> (bit % 64) & 1 != 0,
        }
    }
}

/// Grows `live`, which starts as what each node reads, until nothing changes.
fn solve(live: &mut [u64], killed: &[u64], control: &Control) {
    for _ in 0..MAX_PASSES {
        let mut grown = 0;
        for (at, node) in control.nodes.iter().enumerate().rev() {
            let passing = (live[node.next[0] as usize] | live[node.next[1] as usize]) & !killed[at];
            grown |= passing & !live[at];
            live[at] |= passing;
        }
        if grown == 0 || !control.has_cycles {
            return;
        }
    }
    live.fill(!0);
}
