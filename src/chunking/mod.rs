//! Chunking: what a function's board says of its primes, dependency graphs, chunks and signatures.

mod primes;
pub mod results;
mod sketch;

use plansight_blackboard::{Board, FactId, Id, Stop};
use plansight_chunker::Primes;
use plansight_library::Library;
use plansight_model::Name;
use plansight_model::chunk::{Chunk, Cut};
use plansight_model::normal::{self, StmtId};
use plansight_model::recognition::Signed;
use plansight_model::source::SourceFile;
use plansight_model::syntax::Definition;
use plansight_model::values::Values;
use plansight_parser::Project;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

pub use sketch::{Sketch, sketch};

use self::results::Chunking;
use crate::recognition::{Recogniser, Unread, contained, reported, why_unread};

/// A finished board, with the facts that every part of the result needs.
#[derive(Clone, Copy)]
struct Finished<'a> {
    board: &'a Board,
    file: &'a SourceFile,
    function: &'a normal::Function,
    primes: &'a Primes,
    tags: &'a [String],
}

/// Runs each function's whole board, since which chunks are cut depends on which plans fit.
pub fn chunk(project: &Project, library: &Library, definitions: &[&Definition]) -> Chunking {
    let recogniser = Recogniser::new(project, library);
    let run = |definition: &&Definition| contained(|| describe(definition, recogniser.board(definition), library));
    let mut chunking = Chunking::default();
    for (definition, result) in definitions.iter().zip(definitions.par_iter().map(run).collect::<Vec<_>>()) {
        match result {
            Ok(Ok(function)) => chunking.functions.push(function),
            Ok(Err(cause)) => chunking.unparsed.push(Unread::new(definition, cause)),
            Err(cause) => chunking.crashed.push(Unread::new(definition, cause)),
        }
    }
    chunking
}

fn describe(
    definition: &Definition,
    (board, stop): (Board, Stop),
    library: &Library,
) -> Result<results::Function, String> {
    let (Some((_, function)), Some((_, primes))) = (board.first(), board.first::<Primes>()) else {
        return Err(why_unread(&board));
    };
    let file = &*definition.file;
    let finished = Finished { board: &board, file, function, primes, tags: &primes.tags().raw };
    let (line, end_line) = file.lines(definition.span).into_inner();
    Ok(results::Function {
        file: file.path.display().to_string(),
        name: definition.name.clone(),
        line,
        end_line,
        primes: finished.primes(),
        graphs: finished.graphs(),
        chunks: finished.chunks(library),
        partial: stop != Stop::Settled,
        listings: [
            function.to_string(),
            board.first::<Values>().map(|(_, it)| it.listing(function)).unwrap_or_default(),
        ],
    })
}

impl Finished<'_> {
    fn chunks(&self, library: &Library) -> Vec<results::Chunk> {
        let signatures: FxHashMap<_, _> = self.board.all::<Signed>().map(|(_, it)| (it.chunk.any(), it)).collect();
        let mut plans = self.plans(library);
        let mut children = FxHashMap::<Option<FactId>, Vec<(Id<Chunk>, &Chunk)>>::default();
        for (id, chunk) in self.board.all::<Chunk>() {
            children.entry(chunk.parent.map(Id::any)).or_default().push((id, chunk));
        }
        // A chunk comes after those that it is made of. The lists are reversed, to be taken from the back.
        for siblings in children.values_mut() {
            siblings.sort_by_key(|(_, it)| {
                (it.roots.last(), it.cut == Cut::Whole, it.cut != Cut::Smallest, it.roots.len())
            });
            siblings.reverse();
        }
        let mut inside = |id, index| children.remove(&id).into_iter().flatten().map(move |chunk| (chunk, index));
        let mut pending: Vec<_> = inside(None, None).collect();
        let mut chunks = Vec::new();
        while let Some(((id, chunk), parent)) = pending.pop() {
            pending.extend(inside(Some(id.any()), Some(chunks.len())));
            chunks.push(results::Chunk {
                primes: self.primes.of(chunk).iter().map(|it| self.tags[it.index()].clone()).collect(),
                cut: chunk.cut.to_string(),
                lines: self.function.lines(self.file, chunk.members.iter().copied()),
                inputs: chunk.input_names(self.function),
                outputs: chunk.output_names(self.function),
                parent,
                signature: signatures.get(&id.any()).map(|it| (&it.signature).into()),
                plans: plans.remove(&id.any()).unwrap_or_default(),
            });
        }
        chunks
    }

    /// Each plan goes with the smallest chunk that has all of it, which may be larger than the one it was found in.
    fn plans(&self, library: &Library) -> FxHashMap<FactId, Vec<Name>> {
        let mut joined = FxHashMap::<StmtId, Vec<Id<Chunk>>>::default();
        for (id, chunk) in self.board.all::<Chunk>().filter(|(_, it)| it.cut != Cut::Smallest) {
            chunk.members.iter().for_each(|&member| joined.entry(member).or_default().push(id));
        }
        let mut plans = FxHashMap::<FactId, Vec<Name>>::default();
        for found in reported(self.board, library) {
            let (instance, level) = (found.instance, self.board[found.instance.chunk].parent);
            let choices = [&instance.chunk].into_iter().chain(joined.get(&found.main).into_iter().flatten());
            let whole = choices.map(|&id| (id, &self.board[id])).filter(|(_, chunk)| {
                chunk.parent == level && instance.statements.iter().all(|&statement| chunk.contains(statement))
            });
            let chunk = whole.min_by_key(|(_, chunk)| chunk.members.len()).map_or(instance.chunk, |(id, _)| id);
            let names = plans.entry(chunk.any()).or_default();
            if !names.contains(&instance.name) {
                names.push(instance.name.clone());
            }
        }
        plans
    }
}
