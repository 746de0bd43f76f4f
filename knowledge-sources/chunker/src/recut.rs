//! Cutting again, where no plan fits a chunk or a plan spans several.
//!
//! Only the failure of a first-cut chunk leads to new ones, and each is of bounded size, so the work stays linear.

use plansight_blackboard::{Board, FactId, Id, News};
use plansight_model::chunk::{Chunk, Cut, Datum};
use plansight_model::normal::{ExprKind, Function, StmtId, StmtKind};
use plansight_model::recognition::{Instance, NoPlanFits};
use rustc_hash::FxHashMap;

use crate::first_cut::FirstCut;
use crate::primes::{LevelId, PrimeId, Primes};
use crate::slice::Slicer;

/// Chunks are joined only up to this many statements.
const MAX_JOINED: usize = 150;

/// A chunk that may be on the board already.
pub(crate) struct Proposal {
    pub members: Vec<StmtId>,
    pub cut: Cut,
    pub parent: Option<Id<Chunk>>,
    /// The failure or instance that led to it.
    pub cause: FactId,
}

/// A first-cut chunk that no plan fits, and the fact that says so.
type Failure<'a> = (&'a Chunk, FactId);

pub(crate) struct Cutter<'a> {
    pub function: &'a Function,
    pub primes: &'a Primes,
    pub first_cut: &'a FirstCut,
}

impl Cutter<'_> {
    pub fn propose(&self, board: &Board, news: News) -> Vec<Proposal> {
        let mut proposals = Vec::new();
        let mut failures: Vec<Option<Failure>> = vec![None; self.primes.primes.len()];
        for (cause, failure) in news.of::<NoPlanFits>() {
            let chunk = &board[failure.chunk];
            if let Some(head) = self.head_of(chunk) {
                failures[head.index()] = Some((chunk, cause.any()));
                self.slices(chunk, head, cause.any(), |_| false, &mut proposals);
            }
        }
        for (id, level) in self.primes.levels.iter_enumerated() {
            let Some(failure) = level.ids().find_map(|it| failures[it.index()]) else { continue };
            if self.first_cut.heads(level).nth(1).is_some() {
                self.joins(id, failure, &failures, &mut proposals);
            }
        }
        if news.count::<Instance>() > 0 {
            self.after_instances(board, news, &mut proposals);
        }
        proposals
    }

    /// The head of a first-cut chunk.
    fn head_of(&self, chunk: &Chunk) -> Option<PrimeId> {
        let first = self.primes.starting_at(chunk.roots[0]).filter(|_| chunk.cut == Cut::Smallest)?;
        Some(self.first_cut.head(first))
    }

    /// It does input or output, or calls an unknown function.
    pub fn calls_out(&self, id: PrimeId) -> bool {
        self.primes.flow.accesses(self.primes.primes[id].extent.clone()).iter().any(|it| it.datum == Datum::World)
    }

    /// The statements of several first-cut chunks, unless they are too many.
    fn union(&self, heads: impl Iterator<Item = PrimeId> + Clone) -> Option<Vec<StmtId>> {
        let size = Some(heads.clone().map(|head| self.first_cut.size(head)).sum()).filter(|&it| it <= MAX_JOINED)?;
        let mut members = Vec::with_capacity(size);
        for id in heads.flat_map(|head| self.first_cut.primes(head)) {
            members.extend(self.primes.primes[id].members(self.function));
        }
        members.sort_unstable();
        Some(members)
    }

    /// Joins chunks of one level, where one of them has failed. `first` is the level's first failure.
    fn joins(&self, level: LevelId, first: Failure, failures: &[Option<Failure>], proposals: &mut Vec<Proposal>) {
        let (level, parent) = (&self.primes.levels[level], first.0.parent);
        if level.parent.is_none() && self.function.statements.len() <= MAX_JOINED {
            let members = self.function.statements.indices().collect();
            proposals.push(Proposal { members, cut: Cut::Whole, parent, cause: first.1 });
        }
        let mut join = |heads: &[PrimeId], cut| {
            if let Some((_, cause)) = heads.iter().find_map(|head| failures[head.index()])
                && let Some(members) = self.union(heads.iter().copied())
            {
                proposals.push(Proposal { members, cut, parent, cause });
            }
        };
        for producer in self.first_cut.heads(level) {
            if let Some(consumer) = self.first_cut.consumer(producer)
                && self.adds_work(producer)
                && self.adds_work(consumer)
            {
                join(&[producer, consumer], Cut::Merged);
            }
        }
        for mut heads in self.connected(level) {
            heads.iter_mut().for_each(|id| *id = self.first_cut.head(*id));
            heads.sort_unstable();
            heads.dedup();
            if heads.len() > 1 {
                join(&heads, Cut::Connected);
            }
        }
    }

    /// A bare call or `return x` only hands a value on: joining it to a chunk makes no new plan.
    fn adds_work(&self, id: PrimeId) -> bool {
        let prime = &self.primes.primes[id];
        match self.function.statements[prime.main].kind {
            StmtKind::Loop { .. } | StmtKind::If { .. } => true,
            StmtKind::Return(Some(value)) if prime.main == prime.extent.start => {
                !matches!(self.function.expressions[value].kind, ExprKind::Var(_))
            }
            _ => !self.calls_out(id),
        }
    }

    /// Slices a loop by each output that has a write which is not `explained`.
    fn slices(
        &self,
        chunk: &Chunk,
        head: PrimeId,
        cause: FactId,
        explained: impl Fn(StmtId) -> bool,
        proposals: &mut Vec<Proposal>,
    ) {
        let main = self.primes.primes[head].main;
        let statement = &self.function.statements[main];
        if !matches!(statement.kind, StmtKind::Loop { .. }) || statement.inlined {
            return;
        }
        let Some(slicer) = Slicer::new(self.function, &self.primes.flow, chunk, main) else { return };
        for &output in slicer.outputs.iter().filter(|&&it| !slicer.writers_in_loop(it).all(&explained)) {
            let members = slicer.slice(output);
            if members.len() < chunk.members.len() {
                proposals.push(Proposal { members, cut: Cut::Slice, parent: chunk.parent, cause });
            }
        }
    }

    fn after_instances(&self, board: &Board, news: News, proposals: &mut Vec<Proposal>) {
        let mut by_chunk = FxHashMap::<FactId, Vec<&Instance>>::default();
        board.all::<Instance>().for_each(|(_, it)| by_chunk.entry(it.chunk.any()).or_default().push(it));
        for (cause, instance) in news.of::<Instance>() {
            let chunk = &board[instance.chunk];
            if let Some(head) = self.head_of(chunk) {
                let instances = &by_chunk[&instance.chunk.any()];
                let explained = |statement| instances.iter().any(|it| it.statements.binary_search(&statement).is_ok());
                self.slices(chunk, head, cause.any(), explained, proposals);
            }
            if let Some(members) = self.spanned(instance, chunk) {
                proposals.push(Proposal { members, cut: Cut::Recognised, parent: chunk.parent, cause: cause.any() });
            }
        }
    }

    /// The union of the chunks that an instance spans on the level where it was found, if they are several.
    fn spanned(&self, instance: &Instance, chunk: &Chunk) -> Option<Vec<StmtId>> {
        let level = self.primes.level_of(chunk)?;
        let primes = instance.statements.iter().filter_map(|&it| self.primes.holding(level, it));
        let mut heads: Vec<_> = primes.map(|it| self.first_cut.head(it)).collect();
        heads.sort_unstable();
        heads.dedup();
        let last = *heads.last().filter(|_| (2..=MAX_JOINED).contains(&heads.len()))?;
        // Data holds a chunk together, so whatever only passes a value from one part to another belongs to it.
        let mut links = Vec::new();
        for &head in &heads {
            let consumer = |&id: &PrimeId| self.first_cut.consumer(id);
            let chain = std::iter::successors(consumer(&head), consumer).take(MAX_JOINED).take_while(|&it| it <= last);
            let length = chain.clone().position(|it| heads.binary_search(&it).is_ok());
            links.extend(chain.take(length.unwrap_or(0)));
        }
        heads.append(&mut links);
        heads.sort_unstable();
        heads.dedup();
        self.union(heads.iter().copied())
    }
}
