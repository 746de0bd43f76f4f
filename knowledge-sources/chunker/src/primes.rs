//! A function's primes, level by level.

use std::collections::VecDeque;
use std::ops::Range;

use index_vec::IndexVec;
use plansight_analysis::flow::Flow;
use plansight_blackboard::{Board, Fact};
use plansight_model::chunk::{Chunk, Cut};
use plansight_model::normal::{Block, Function, StmtId, StmtKind};
use plansight_model::source::Span;

index_vec::define_index_type! { pub struct PrimeId = u32; }
index_vec::define_index_type! { pub struct LevelId = u32; }

/// Blocks that lie deeper are not cut. A chunk lists all that it contains, so the work grows with the depth.
const MAX_DEPTH: u8 = 32;

/// One source statement, with its temporaries, its inlined helpers and all that it contains.
#[derive(Debug)]
pub struct Prime {
    /// Every statement from its first to its last.
    pub extent: Range<StmtId>,
    /// For a conditional or loop, its header.
    pub span: Span,
    pub level: LevelId,
    /// Its last outermost statement: the one that the others prepare for.
    pub main: StmtId,
}

/// The primes of one block: the function's body, a loop's body, or an arm of a conditional.
#[derive(Debug)]
pub struct Level {
    pub primes: Range<PrimeId>,
    /// The loop or conditional that holds it.
    pub parent: Option<PrimeId>,
}

/// A function's primes and data flow, from which every chunk is cut.
#[derive(Debug)]
pub struct Primes {
    pub flow: Flow,
    pub primes: IndexVec<PrimeId, Prime>,
    /// Each after the level that holds it.
    pub levels: IndexVec<LevelId, Level>,
    /// The prime that starts at each statement.
    starts: IndexVec<StmtId, Option<PrimeId>>,
}

/// A block that is yet to be cut.
struct Pending {
    statements: Range<StmtId>,
    /// The prime that holds it, and the span that marks a statement as a part of that prime's own header.
    owner: Option<(PrimeId, Span)>,
    is_else: bool,
    depth: u8,
}

impl Primes {
    pub(crate) fn new(function: &Function) -> Self {
        let mut primes: IndexVec<PrimeId, Prime> = IndexVec::with_capacity(function.statements.len());
        let mut levels = IndexVec::new();
        let mut pending = VecDeque::new();
        let body = extent(function, &function.body);
        pending.extend(body.map(|statements| Pending { statements, owner: None, is_else: false, depth: 0 }));
        while let Some(Pending { statements, owner, is_else, depth }) = pending.pop_front() {
            let first = primes.next_idx();
            for root in roots(function, statements) {
                let (span, end) = (function.statements[root].span, function.statements[root].end);
                // All that a macro expands to starts at one place, but may end within any of its arguments.
                if owner.is_some_and(|(_, header)| header.start == span.start) {
                    pending.extend(blocks(function, root, owner, depth));
                } else if let Some(prime) = primes[first..].last_mut().filter(|it| it.span.start == span.start) {
                    (prime.extent.end, prime.main, prime.span) = (end, root, prime.span.join(span));
                } else {
                    primes.push(Prime { extent: root..end, span, level: levels.next_idx(), main: root });
                }
            }
            // `else if` goes on with the same conditional, so a chain of any length is one prime.
            if let (true, Some((parent, _)), [only]) = (is_else, owner, &primes[first..].raw)
                && matches!(function.statements[only.main].kind, StmtKind::If { .. })
                && !function.statements[only.main].inlined
            {
                for root in roots(function, only.extent.clone()) {
                    pending.extend(blocks(function, root, Some((parent, only.span)), depth));
                }
                primes.pop();
            }
            if first == primes.next_idx() {
                continue;
            }
            levels.push(Level { primes: first..primes.next_idx(), parent: owner.map(|(parent, _)| parent) });
            for id in ids(&(first..primes.next_idx())).filter(|_| depth < MAX_DEPTH) {
                for root in roots(function, primes[id].extent.clone()) {
                    pending.extend(blocks(function, root, Some((id, primes[id].span)), depth + 1));
                }
            }
        }
        let mut starts = index_vec::index_vec![None; function.statements.len()];
        primes.iter_enumerated().for_each(|(id, prime)| starts[prime.extent.start] = Some(id));
        Self { flow: Flow::new(function), primes, levels, starts }
    }

    /// The prime whose first statement this is.
    pub(crate) fn starting_at(&self, statement: StmtId) -> Option<PrimeId> {
        self.starts[statement]
    }

    /// The level that a chunk was cut from.
    pub(crate) fn level_of(&self, chunk: &Chunk) -> Option<LevelId> {
        if chunk.cut == Cut::Whole {
            return Some(LevelId::new(0));
        }
        // A slice may start in the middle of a prime.
        let before = (0..=chunk.roots[0].index()).rev().filter_map(|it| self.starts[it]);
        let mut around = before.filter(|&it| self.primes[it].extent.contains(&chunk.roots[0]));
        around.next().map(|it| self.primes[it].level)
    }

    /// The prime of one level that holds a statement.
    pub(crate) fn holding(&self, level: LevelId, statement: StmtId) -> Option<PrimeId> {
        let range = &self.levels[level].primes;
        let id = range.start + self.primes[range.clone()].raw.partition_point(|it| it.extent.end <= statement);
        (id < range.end && self.primes[id].extent.contains(&statement)).then_some(id)
    }

    /// The outermost primes of a chunk, in order.
    pub fn of(&self, chunk: &Chunk) -> Vec<PrimeId> {
        let level = self.level_of(chunk);
        let mut primes: Vec<_> = chunk.members.iter().filter_map(|&it| self.holding(level?, it)).collect();
        primes.dedup();
        primes
    }

    /// The loop or conditional that holds a prime.
    pub fn parent(&self, id: PrimeId) -> Option<PrimeId> {
        self.levels[self.primes[id].level].parent
    }

    /// Each prime's tag: A, B, C; inside C: C1, C2; inside C2: C2.1.
    pub fn tags(&self) -> IndexVec<PrimeId, String> {
        let mut tags = index_vec::index_vec![String::new(); self.primes.len()];
        let mut children = vec![0; self.primes.len()];
        for id in self.in_source_order() {
            tags[id] = match self.parent(id) {
                None => letters(id.index()),
                Some(parent) => {
                    children[parent.index()] += 1;
                    let dot = if tags[parent].ends_with(|it: char| it.is_ascii_digit()) { "." } else { "" };
                    format!("{}{dot}{}", tags[parent], children[parent.index()])
                }
            };
        }
        tags
    }

    /// Each prime before those that it contains.
    pub fn in_source_order(&self) -> impl Iterator<Item = PrimeId> {
        self.starts.iter().flatten().copied()
    }
}

impl Level {
    pub fn ids(&self) -> impl DoubleEndedIterator<Item = PrimeId> + Clone + use<> {
        ids(&self.primes)
    }
}

impl Prime {
    /// Its statements, without the scopes that it only starts to fill.
    pub fn members(&self, function: &Function) -> impl Iterator<Item = StmtId> {
        roots(function, self.extent.clone()).flat_map(|root| function.subtree(root))
    }
}

impl Fact for Primes {
    fn describe(&self, _: &Board) -> String {
        format!(
            "data flow: {} primes on {} levels, {} webs",
            self.primes.len(),
            self.levels.len(),
            self.flow.webs.len()
        )
    }
}

fn ids(range: &Range<PrimeId>) -> impl DoubleEndedIterator<Item = PrimeId> + Clone + use<> {
    (range.start.index()..range.end.index()).map(PrimeId::new)
}

/// A to Z, then AA, AB.
fn letters(index: usize) -> String {
    let before = if index < 26 { String::new() } else { letters(index / 26 - 1) };
    format!("{before}{}", char::from(b'A' + (index % 26) as u8))
}

fn extent(function: &Function, block: &Block) -> Option<Range<StmtId>> {
    Some(*block.first()?..function.statements[*block.last()?].end)
}

/// The blocks of a statement that are cut in their turn. A loop's head and tail belong to the loop.
fn blocks(function: &Function, of: StmtId, owner: Option<(PrimeId, Span)>, depth: u8) -> impl Iterator<Item = Pending> {
    let (first, otherwise) = match &function.statements[of].kind {
        _ if function.statements[of].inlined => (None, None),
        StmtKind::If { then, otherwise, .. } => (extent(function, then), extent(function, otherwise)),
        StmtKind::Loop { body, .. } => (extent(function, body), None),
        _ => (None, None),
    };
    let pending = move |is_else| move |statements| Pending { statements, owner, is_else, depth };
    first.map(pending(false)).into_iter().chain(otherwise.map(pending(true)))
}

/// The outermost statements in a range, seen through scopes. Labels do nothing, and are left out.
fn roots(function: &Function, statements: Range<StmtId>) -> impl Iterator<Item = StmtId> {
    let mut next = statements.start;
    std::iter::from_fn(move || {
        while next < statements.end && is_transparent(function, next) {
            next += 1;
        }
        let root = Some(next).filter(|&it| it < statements.end)?;
        next = function.statements[root].end;
        Some(root)
    })
}

/// A scope that lies within one source statement, such as an inlined helper or a macro, is a part of that statement.
fn is_transparent(function: &Function, id: StmtId) -> bool {
    let statement = &function.statements[id];
    match statement.kind {
        StmtKind::Target(_) => !statement.inlined,
        StmtKind::Scope { .. } => {
            let is_own = |inner: StmtId| function.statements[inner].span.start == statement.span.start;
            !(statement.inlined || statement.end > id + 1 && is_own(id + 1) && is_own(statement.end - 1))
        }
        _ => false,
    }
}
