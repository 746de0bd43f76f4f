//! The chunker: cuts a function into pieces that data holds together.
//!
//! - Reads the normal form of a function, and later `NoPlanFits` and `Instance` for its chunks.
//! - Posts [`Primes`], and a `Chunk` for each piece: the first cut at every nesting level, then other cuts where no
//!   plan fits, and the union of the chunks that a recognised plan spans.
//! - Must not know any plan, nor how chunks are signed or matched.

mod connected;
mod first_cut;
mod graph;
mod primes;
mod recut;
mod slice;

use std::ops::Range;

use plansight_analysis::flow::{Interface, Interfaces};
use plansight_blackboard::{Bid, Board, Id, Kind, KnowledgeSource, News, Posts};
use plansight_model::chunk::{Chunk, Cut};
use plansight_model::normal::{Function, StmtId};
use plansight_model::recognition::{Instance, NoPlanFits};
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use crate::first_cut::FirstCut;
pub use crate::graph::{Dependence, Graph, Node};
pub use crate::primes::{Level, LevelId, Prime, PrimeId, Primes};
use crate::recut::{Cutter, Proposal};

pub struct Chunker;

impl KnowledgeSource for Chunker {
    fn name(&self) -> &'static str {
        "chunker"
    }

    fn wakes_on(&self) -> Vec<Kind> {
        vec![Kind::of::<Function>(), Kind::of::<NoPlanFits>(), Kind::of::<Instance>()]
    }

    fn bid(&self, _: &Board, news: News) -> Option<Bid> {
        match news.of::<Function>().next() {
            Some((_, function)) => {
                let size = function.statements.len() as u64 + 1;
                Some(Bid { value: size as f32, cost: size })
            }
            // A low bid lets the other sources finish with the present chunks, so that failures come in few batches.
            None => Bid::each(news.count::<NoPlanFits>() + news.count::<Instance>(), 0.001, 1),
        }
    }

    fn run(&self, board: &Board, news: News, posts: &mut Posts) {
        match news.of::<Function>().next() {
            Some((id, function)) => cut(id, function, posts),
            None => cut_again(board, news, posts),
        }
    }
}

fn cut(function_id: Id<Function>, function: &Function, posts: &mut Posts) {
    let primes = Primes::new(function);
    let mut interfaces = Interfaces::new(&primes.flow);
    let alone = first_cut::interfaces_alone(&primes, &mut interfaces);
    let first_cut = FirstCut::new(function, &primes, &alone);
    let mut chunk_of = vec![None; primes.primes.len()];
    for level in &primes.levels {
        let parent = level.parent.and_then(|it| chunk_of[first_cut.head(it).index()]);
        for head in first_cut.heads(level) {
            let mut members = Vec::with_capacity(first_cut.size(head));
            first_cut.primes(head).for_each(|it| members.extend(primes.primes[it].members(function)));
            let roots = roots_of(function, &members);
            let chunk = if first_cut.primes(head).next() == Some(head) {
                chunk(roots, members, &alone[head], Cut::Smallest, parent)
            } else {
                let interface = interfaces.of(&runs(function, &roots), |_| true);
                chunk(roots, members, &interface, Cut::Smallest, parent)
            };
            chunk_of[head.index()] = Some(posts.post(chunk, &[function_id.any()]));
        }
    }
    let primes = posts.post(primes, &[function_id.any()]);
    posts.post(first_cut, &[primes.any()]);
}

fn cut_again(board: &Board, news: News, posts: &mut Posts) {
    let (Some((_, function)), Some((_, primes)), Some((first_cut_id, first_cut))) =
        (board.first(), board.first(), board.first())
    else {
        return;
    };
    let proposals = Cutter { function, primes, first_cut }.propose(board, news);
    if proposals.is_empty() {
        return;
    }
    // No proposal is a chunk of the first cut: each joins several or is less than one.
    let known = board.all::<Chunk>().map(|(_, it)| it).filter(|it| it.cut != Cut::Smallest);
    let mut seen: FxHashSet<&[StmtId]> = known.map(|it| it.members.as_slice()).collect();
    let is_new: Vec<_> = proposals.iter().map(|it| seen.insert(&it.members)).collect();
    let mut interfaces = Interfaces::new(&primes.flow);
    for (Proposal { members, cut, parent, cause }, _) in proposals.into_iter().zip(is_new).filter(|(_, new)| *new) {
        let roots = roots_of(function, &members);
        let keeps = |statement| cut != Cut::Slice || members.binary_search(&statement).is_ok();
        let interface = interfaces.of(&runs(function, &roots), keeps);
        posts.post(chunk(roots, members, &interface, cut, parent), &[cause, first_cut_id.any()]);
    }
}

fn chunk(roots: Vec<StmtId>, members: Vec<StmtId>, ports: &Interface, cut: Cut, parent: Option<Id<Chunk>>) -> Chunk {
    let inputs = ports.inputs.iter().map(|port| port.datum).collect();
    let outputs = ports.outputs.iter().map(|port| port.datum).collect();
    Chunk { roots, members, inputs, outputs, cut, parent }
}

/// The members that no other member contains.
fn roots_of(function: &Function, members: &[StmtId]) -> Vec<StmtId> {
    let mut roots: Vec<StmtId> = Vec::new();
    for &member in members {
        if roots.last().is_none_or(|&root| !function.contains(root, member)) {
            roots.push(member);
        }
    }
    roots
}

/// The unbroken runs of statements that roots cover.
fn runs(function: &Function, roots: &[StmtId]) -> SmallVec<[Range<StmtId>; 4]> {
    let mut runs = SmallVec::<[Range<StmtId>; 4]>::new();
    for &root in roots {
        match runs.last_mut().filter(|run| run.end == root) {
            Some(run) => run.end = function.statements[root].end,
            None => runs.push(root..function.statements[root].end),
        }
    }
    runs
}
