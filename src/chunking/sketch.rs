//! The dependency graph of one piece of a function, kept small enough to draw.

use std::cmp::Reverse;
use std::ops::Range;

use plansight_analysis::flow::{Access, Interfaces};
use plansight_analysis::normalise::normalise;
use plansight_blackboard::{Board, Budget, Scheduler};
use plansight_chunker::{Chunker, PrimeId, Primes};
use plansight_model::chunk::Datum;
use plansight_model::normal::{Function, StmtId, Storage, VarId};
use plansight_model::source::SourceFile;
use plansight_model::syntax::Definition;
use plansight_parser::Project;
use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::recognition::{contained, excerpt};

const MAX_STATEMENTS: usize = 20;
const MAX_DATA: usize = 14;

/// Primes and data, as in a level's graph, but with the primes of inner levels under those that hold them.
#[derive(Debug, Serialize)]
pub struct Sketch {
    pub statements: Vec<Statement>,
    pub data: Vec<Data>,
    /// How many primes and data are not drawn.
    pub left_out: usize,
}

/// Its line, how many of the others enclose it, its code, and the indices of the data that it reads and writes. A
/// project has so many that names for these would be a tenth of its report.
#[derive(Debug, Serialize)]
pub struct Statement(u32, usize, String, Vec<usize>, Vec<usize>);

#[derive(Debug, Serialize)]
pub struct Data {
    pub name: String,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub input: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub output: bool,
}

/// One for each piece of a function, which is given by its lines in order. There are none if the function cannot be
/// read. It needs only the first cut, which costs a small part of recognition.
pub fn sketch(project: &Project, definition: &Definition, pieces: &[Vec<u32>]) -> Vec<Option<Sketch>> {
    let work = || {
        let (parsed, mut board) = (project.parse(definition).ok()?, Board::default());
        board.give(normalise(&parsed));
        Scheduler::default().with(Chunker).run(&mut board, Budget::UNLIMITED);
        let (file, function, primes) = (&*definition.file, board.first()?.1, board.first::<Primes>()?.1);
        let mut by_line: Vec<_> =
            primes.primes.iter_enumerated().map(|(id, it)| (file.line(it.span.start), id)).collect();
        by_line.sort_unstable();
        let cut = Cut { file, function, primes, own_variables: parsed.function.variables.len(), by_line };
        let mut interfaces = Interfaces::new(&primes.flow);
        Some(pieces.iter().map(|lines| cut.sketch(lines, &mut interfaces)).collect())
    };
    contained(work).ok().flatten().unwrap_or_default()
}

struct Cut<'a> {
    file: &'a SourceFile,
    function: &'a Function,
    primes: &'a Primes,
    /// The variables after these are those of inlined helpers.
    own_variables: usize,
    by_line: Vec<(u32, PrimeId)>,
}

/// A datum's name, with its variable, since two scopes may each have an `i`.
type Named = (Option<VarId>, String);

/// A prime of a piece, and the statements that it speaks for.
struct Row {
    prime: PrimeId,
    depth: usize,
    extent: Range<StmtId>,
}

impl Cut<'_> {
    fn sketch(&self, lines: &[u32], interfaces: &mut Interfaces) -> Option<Sketch> {
        let mut rows = self.rows(lines);
        let runs: Vec<_> = rows.iter().filter(|row| row.depth == 0).map(|row| row.extent.clone()).collect();
        let is_kept =
            |it: StmtId| lines.binary_search(&self.file.line(self.function.statements[it].span.start)).is_ok();
        let interface = (!runs.is_empty()).then(|| interfaces.of(&runs, is_kept))?;

        // The deepest primes are folded into those that hold them, until the rest fit.
        let all = rows.len();
        while let Some(deepest @ 1..) = rows.iter().map(|it| it.depth).max().filter(|_| rows.len() > MAX_STATEMENTS) {
            rows.retain(|row| row.depth < deepest);
        }
        rows.truncate(MAX_STATEMENTS);

        let mut accesses = vec![Vec::new(); rows.len()];
        let outermost = rows.iter().filter(|row| row.depth == 0);
        for access in outermost.flat_map(|row| self.primes.flow.accesses(row.extent.clone())) {
            let innermost = rows.iter().rposition(|row| row.extent.contains(&access.statement));
            innermost.filter(|_| is_kept(access.statement)).into_iter().for_each(|at| accesses[at].push(access));
        }
        let uses: Vec<_> = accesses.iter().map(|it| [self.names(it, false), self.names(it, true)]).collect();
        let (names, unnamed) = commonest(uses.iter().flatten().flatten());

        let indices = |used: &[Named]| (0..names.len()).filter(|&at| used.contains(names[at])).collect();
        let statement = |(row, [reads, writes]): (&Row, &[Vec<Named>; 2])| {
            let span = self.primes.primes[row.prime].span;
            let (line, code) = (self.file.line(span.start), excerpt(self.file, span));
            Statement(line, row.depth, code, indices(reads), indices(writes))
        };
        let [inputs, outputs] = [&interface.inputs[..], &interface.outputs[..]]
            .map(|ports| Vec::from_iter(ports.iter().filter_map(|port| self.name(port.datum))));
        let data = |&name: &&Named| Data {
            name: name.1.clone(),
            input: inputs.contains(name),
            output: outputs.contains(name),
        };
        (!names.is_empty()).then(|| Sketch {
            statements: rows.iter().zip(&uses).map(statement).collect(),
            data: names.iter().map(data).collect(),
            left_out: all - rows.len() + unnamed,
        })
    }

    /// The primes that start on some lines, each before those that it holds.
    fn rows(&self, lines: &[u32]) -> Vec<Row> {
        let on_line = |&line: &u32| {
            let from_here = &self.by_line[self.by_line.partition_point(|it| it.0 < line)..];
            from_here.iter().take_while(move |it| it.0 == line).map(|it| it.1)
        };
        let row = |prime: PrimeId| Row { prime, depth: 0, extent: self.primes.primes[prime].extent.clone() };
        let mut rows: Vec<_> = lines.iter().flat_map(on_line).map(row).collect();
        rows.sort_by_key(|row| (row.extent.start, Reverse(row.extent.end)));
        let mut open = Vec::new();
        for row in &mut rows {
            open.retain(|&end| end > row.extent.start);
            row.depth = open.len();
            open.push(row.extent.end);
        }
        rows
    }

    /// The data that some accesses write, or else read.
    fn names(&self, accesses: &[&Access], writes: bool) -> Vec<Named> {
        let mut data: Vec<_> = accesses.iter().filter(|it| it.writes() == writes).map(|it| it.datum).collect();
        data.sort_unstable();
        data.dedup();
        data.into_iter().filter_map(|datum| self.name(datum)).collect()
    }

    /// A pointer and what it points to are one item, as in speech. A helper's own variables have no name here.
    fn name(&self, datum: Datum) -> Option<Named> {
        let (Datum::Value { var, .. } | Datum::Memory(var)) = datum else {
            return Some((None, datum.name(self.function)?));
        };
        let is_own = var.index() < self.own_variables || self.function.variables[var].storage == Storage::Global;
        Some((Some(var), datum.name(self.function).filter(|_| is_own)?.trim_start_matches('*').into()))
    }
}

/// The names that are used most, in the order of their first use, and how many others there are.
fn commonest<'a>(uses: impl Iterator<Item = &'a Named>) -> (Vec<&'a Named>, usize) {
    let mut counts = FxHashMap::default();
    uses.enumerate().for_each(|(at, name)| counts.entry(name).or_insert((at, 0)).1 += 1);
    let mut counts = Vec::from_iter(counts);
    counts.sort_unstable_by_key(|&(_, (first, count))| (Reverse(count), first));
    let others = counts.drain(counts.len().min(MAX_DATA)..).count();
    counts.sort_unstable_by_key(|&(_, (first, _))| first);
    (counts.into_iter().map(|(name, _)| name).collect(), others)
}
