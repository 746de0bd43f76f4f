//! Neighbouring simple primes that data ties together, such as a swap or the pointer writes of a list insert.

use petgraph::unionfind::UnionFind;
use plansight_analysis::flow::{Access, Location};
use plansight_model::chunk::Datum;
use plansight_model::normal::StmtKind;
use smallvec::SmallVec;

use crate::primes::{Level, PrimeId};
use crate::recut::Cutter;

/// A group of more primes is no single idea, and only the exchanges inside it are offered.
const MAX_PRIMES: usize = 8;

pub(crate) type Group = SmallVec<[PrimeId; MAX_PRIMES]>;

impl Cutter<'_> {
    /// A level's groups of two or more primes.
    pub fn connected(&self, level: &Level) -> Vec<Group> {
        let mut groups = Vec::new();
        let mut start = level.primes.start;
        for id in level.ids() {
            let is_simple = self.is_simple(id);
            if !is_simple || id + 1 == level.primes.end || !self.runs_on(id) {
                let end = id + usize::from(is_simple);
                if start + 1 < end {
                    self.split_run(start, end.index() - start.index(), &mut groups);
                }
                start = id + 1;
            }
        }
        groups
    }

    /// It only computes and stores, and has not been folded into a loop or conditional.
    fn is_simple(&self, id: PrimeId) -> bool {
        let stores = |id: PrimeId| {
            let kind = &self.function.statements[self.primes.primes[id].main].kind;
            matches!(kind, StmtKind::Assign { .. } | StmtKind::Call { .. } | StmtKind::Clear(_))
        };
        stores(id) && stores(self.first_cut.head(id)) && !self.calls_out(id)
    }

    /// No label stands between a prime and the next.
    fn runs_on(&self, id: PrimeId) -> bool {
        let (this, next) = (&self.primes.primes[id], &self.primes.primes[id + 1]);
        this.extent.end == next.extent.start
            && self.function.statements[this.main].parent == self.function.statements[next.extent.start].parent
    }

    fn accesses(&self, id: PrimeId) -> &[Access] {
        self.primes.flow.accesses(self.primes.primes[id].extent.clone())
    }

    /// It moves a variable on from its own value alone, as `i++` does.
    fn is_step(&self, id: PrimeId) -> bool {
        matches!(self.accesses(id), [read, write]
            if read.location == write.location && matches!(write.datum, Datum::Value { .. }))
    }

    /// Splits a run of simple primes into its connected groups.
    fn split_run(&self, start: PrimeId, length: usize, groups: &mut Vec<Group>) {
        let mut touches: Vec<(Location, usize, bool)> = Vec::new();
        for at in 0..length {
            touches.extend(self.accesses(start + at).iter().map(|it| (it.location, at, it.writes())));
        }
        touches.sort_unstable();
        let mut sets = UnionFind::new(length);
        for touches in touches.chunk_by(|a, b| a.0 == b.0) {
            let (mut writer, mut unwritten) = (None, 0);
            for (index, &(_, at, writes)) in touches.iter().enumerate() {
                if let Some(writer) = writer {
                    sets.union(writer, at);
                }
                if writes {
                    // A write depends on the reads that must come before it, but a step is no part of their work.
                    for earlier in touches[unwritten..index].iter().filter(|_| !self.is_step(start + at)) {
                        sets.union(earlier.1, at);
                    }
                    (writer, unwritten) = (Some(at), index);
                }
            }
        }
        let mut by_set: Vec<_> = (0..length).map(|at| (sets.find_mut(at), start + at)).collect();
        by_set.sort_unstable();
        for set in by_set.chunk_by(|a, b| a.0 == b.0).filter(|set| set.len() > 1) {
            if set.len() <= MAX_PRIMES {
                groups.push(set.iter().map(|it| it.1).collect());
            }
            if set.len() > 3 {
                let triples = set.windows(3).map(|it| [it[0].1, it[1].1, it[2].1]);
                groups.extend(triples.filter(|&it| self.is_exchange(it)).map(|it| Group::from_slice(&it)));
            }
        }
    }

    /// The first saves what the second overwrites, and the third stores it where the second read from.
    fn is_exchange(&self, [save, overwrite, restore]: [PrimeId; 3]) -> bool {
        let feeds = |writer, reader| {
            let writes = self.accesses(writer).iter().rfind(|it| it.writes());
            writes.is_some_and(|write| {
                self.accesses(reader).iter().any(|it| !it.writes() && it.location == write.location)
            })
        };
        feeds(save, restore) && feeds(overwrite, save) && feeds(restore, overwrite) && !feeds(save, overwrite)
    }
}
