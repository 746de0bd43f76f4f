//! Why a plan matched or did not, read off the board's record.

use plansight_blackboard::{Board, FactId, Id};
use plansight_library::Library;
use plansight_model::chunk::Chunk;
use plansight_model::flow_traits::{Flow, Level};
use plansight_model::normal::{self, StmtId};
use plansight_model::plan::Plan;
use plansight_model::recognition::{Candidate, Candidates, Instance, Mismatch, NoPlanFits, Signed};
use plansight_model::syntax::Definition;
use rustc_hash::FxHashMap;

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
            false => format!("{} was not retrieved: {}", plan.name, why_not_retrieved(board, plan)),
        });
    }
    reasons
}

fn why_not_retrieved(board: &Board, plan: &Plan) -> String {
    let pairs = board.all::<Signed>().flat_map(|(_, signed)| plan.forms.iter().map(move |form| (signed, form)));
    let gaps = pairs.map(|(signed, form)| (missing(signed.signature.flow, form.signature.flow), form));
    match gaps.min_by_key(|(missing, _)| missing.bits().count()).map(|(missing, form)| (in_words(missing), form)) {
        Some((Some(traits), form)) => {
            format!("for `{}`, the nearest chunk's data flow lacks {traits}", form.function.name)
        }
        Some((None, _)) => "another plan fitted first".into(),
        None => "the function has no chunk that could be a plan".into(),
    }
}

const LEVELS: [(Level, &str); 3] =
    [(Level::Outside, "outside loops"), (Level::Loop, "in the loop"), (Level::InnerLoop, "in an inner loop")];

/// The data-flow traits that a plan needs, and that a chunk does not have in the same place.
fn missing(chunk: Flow, plan: Flow) -> Flow {
    let mut missing = Flow::default();
    LEVELS.into_iter().for_each(|(level, _)| missing.add(level, plan.at(level).without(chunk.at(level))));
    missing
}

fn in_words(traits: Flow) -> Option<String> {
    let at = |(level, place): (Level, &str)| {
        let mut here = Flow::default();
        here.add(level, traits.at(level));
        let names = here.names();
        let more = if names.len() > SHOWN { " and more" } else { "" };
        (!names.is_empty()).then(|| format!("\"{}\"{more} {place}", names[..names.len().min(SHOWN)].join("\", \"")))
    };
    LEVELS.into_iter().filter_map(at).reduce(|first, next| format!("{first}; {next}"))
}

fn line_of(board: &Board, chunk: &Chunk) -> Option<u32> {
    let (function, definition) = (board.first::<normal::Function>()?.1, board.first::<Definition>()?.1);
    Some(definition.file.line(function.statements[main_root(function, chunk)?].span.start))
}

/// A chunk's first loop or, with none, its last prime.
pub(super) fn main_root(function: &normal::Function, chunk: &Chunk) -> Option<StmtId> {
    chunk.roots.iter().find(|&&root| function.is_loop(root)).or(chunk.roots.last()).copied()
}

/// The plans that came nearest to each piece of code, by the main root of the chunks that they were tried on.
pub(super) struct Nearest<'a>(FxHashMap<StmtId, Vec<(&'a Candidate, String)>>);

impl<'a> Nearest<'a> {
    pub fn new(board: &'a Board, library: &Library, function: &normal::Function) -> Self {
        let flows: FxHashMap<_, _> = board.all::<Signed>().map(|(_, it)| (it.chunk.any(), it.signature.flow)).collect();
        let turned_down = board.all::<Mismatch>().map(|(_, it)| (it.chunk, &it.candidate, it.reason.clone()));
        let near = board.all::<NoPlanFits>().flat_map(|(_, it)| it.nearest.iter().map(|near| (it.chunk, near)));
        let not_retrieved = near.filter_map(|(chunk, near)| {
            let form = &library.plans[near.form.plan].forms[usize::from(near.form.form)];
            let traits = in_words(missing(*flows.get(&chunk.any())?, form.signature.flow))?;
            Some((chunk, near, format!("its data flow lacks {traits}")))
        });
        let mut by_root = FxHashMap::<_, Vec<_>>::default();
        for (chunk, candidate, reason) in turned_down.chain(not_retrieved) {
            if let Some(root) = main_root(function, &board[chunk]) {
                by_root.entry(root).or_default().push((candidate, reason));
            }
        }
        by_root.values_mut().for_each(|tried| tried.sort_by(|(a, _), (b, _)| b.closeness.total_cmp(&a.closeness)));
        Self(by_root)
    }

    pub fn to(&self, root: StmtId) -> Vec<String> {
        let mut named = Vec::new();
        let mut reasons = Vec::new();
        for (Candidate { name, closeness, .. }, reason) in self.0.get(&root).into_iter().flatten() {
            if named.len() < SHOWN && !named.contains(&name) {
                named.push(name);
                reasons.push(format!("not {name} (closeness {closeness:.2}): {reason}"));
            }
        }
        if reasons.is_empty() {
            reasons.push("no plan's signature is close to this code's".into());
        }
        reasons
    }
}
