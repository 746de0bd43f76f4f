//! Why a plan matched or did not, read off the board's record.

use plansight_blackboard::{Board, FactId, Id};
use plansight_model::chunk::Chunk;
use plansight_model::normal::{self, StmtId};
use plansight_model::plan::Plan;
use plansight_model::recognition::{Candidate, Candidates, Instance, Mismatch, NoPlanFits};
use plansight_model::syntax::Definition;
use rustc_hash::FxHashMap;

use super::selection::is_loop;

/// How many near plans, or reasons about one plan, are worth reading.
const SHOWN: usize = 3;

/// The instance, and the facts that it rests on, each in the words of the source that posted it.
pub(super) fn why(board: &Board, instance: Id<Instance>) -> Vec<String> {
    let line = |id: FactId| format!("{}: {}", board.entry(id).source, board.entry(id).fact().describe(board));
    let basis = board.entry(instance.any()).basis.iter().copied();
    [instance.any()].into_iter().chain(basis).map(line).collect()
}

/// Why no chunk of the function is this plan.
pub fn why_not(board: &Board, plan: &Plan) -> Vec<String> {
    let mut mismatches: Vec<_> = board.all::<Mismatch>().filter(|(_, it)| it.candidate.name == plan.name).collect();
    mismatches.sort_by(|(_, a), (_, b)| b.candidate.closeness.total_cmp(&a.candidate.closeness));
    let mut reasons = Vec::new();
    for (_, mismatch) in mismatches {
        let form = &plan.forms[usize::from(mismatch.candidate.form.form)].function.name;
        let line = line_of(board, &board[mismatch.chunk]).unwrap_or_default();
        let reason = format!("line {line} is not {} (`{form}`): {}", plan.name, mismatch.reason);
        if reasons.len() < SHOWN && !reasons.contains(&reason) {
            reasons.push(reason);
        }
    }
    if reasons.is_empty() {
        let retrieved = board.all::<Candidates>().any(|(_, it)| it.forms.iter().any(|form| form.name == plan.name));
        reasons.push(match retrieved {
            true => format!("{} was retrieved, and confirmed in none of the function's own code", plan.name),
            false => format!("{} was not tried: no chunk's signature is close enough to its own", plan.name),
        });
    }
    reasons
}

fn line_of(board: &Board, chunk: &Chunk) -> Option<u32> {
    let (function, definition) = (board.first::<normal::Function>()?.1, board.first::<Definition>()?.1);
    Some(definition.file.line(function.statements[main_root(function, chunk)?].span.start))
}

/// A chunk's first loop or, with none, its last prime.
pub(super) fn main_root(function: &normal::Function, chunk: &Chunk) -> Option<StmtId> {
    chunk.roots.iter().find(|&&root| is_loop(function, root)).or(chunk.roots.last()).copied()
}

/// The plans that came nearest to each piece of code, by the main root of the chunks that they were tried on.
pub(super) struct Nearest<'a>(FxHashMap<StmtId, Vec<(&'a Candidate, Option<&'a str>)>>);

impl<'a> Nearest<'a> {
    pub fn new(board: &'a Board, function: &normal::Function) -> Self {
        let with_reasons = board.all::<Mismatch>().map(|(_, it)| (it.chunk, &it.candidate, Some(it.reason.as_str())));
        let without =
            board.all::<NoPlanFits>().flat_map(|(_, it)| it.nearest.iter().map(|near| (it.chunk, near, None)));
        let mut by_root = FxHashMap::<_, Vec<_>>::default();
        for (chunk, candidate, reason) in with_reasons.chain(without) {
            if let Some(root) = main_root(function, &board[chunk]) {
                by_root.entry(root).or_default().push((candidate, reason));
            }
        }
        Self(by_root)
    }

    pub fn to(&self, root: StmtId) -> Vec<String> {
        let mut tried = self.0.get(&root).cloned().unwrap_or_default();
        tried.sort_by(|(a, _), (b, _)| b.closeness.total_cmp(&a.closeness));
        let mut named = Vec::new();
        let mut reasons = Vec::new();
        for (Candidate { name, closeness, .. }, reason) in tried {
            if named.len() < SHOWN && !named.contains(&name) {
                named.push(name);
                reasons.push(format!("not {name} (closeness {closeness:.2}): {}", reason.unwrap_or("it does not fit")));
            }
        }
        if reasons.is_empty() {
            reasons.push("no plan's signature is close to this code's".into());
        }
        reasons
    }
}
