//! Runs failing tests in a build that records who printed what, and where the run stopped.

use std::mem::discriminant;

use plansight_blackboard::{Bid, Board, Fact, Id, Kind, KnowledgeSource, News, Posts};
use plansight_evidence::{Costs, Probe, Probes, build_with};
use plansight_model::ranking::Ranking;
use plansight_model::source::Span;
use plansight_model::spectra::{Caveat, Places, Spectra, StatementId};
use plansight_model::syntax::{ExprId, ExprKind, Function, StmtKind, Unit};
use plansight_model::testing::{Ending, Failure, TestSetup};
use plansight_rewrite::{Edit, Event};
use plansight_runner::{Error, Judge, Result, Run, Sandbox, probe};
use rustc_hash::FxHashMap;

const COST_OF_BUILDING: u64 = 50_000;
const TRACED: usize = 16;
/// A test that never ends is stopped after this many steps, and a longer one that does is not traced.
pub const FUEL: u64 = 2_000_000;

const PRINTERS: [&str; 9] = ["printf", "fprintf", "vprintf", "vfprintf", "puts", "fputs", "putchar", "putc", "fputc"];
/// The build prints this and a fixed number of digits around each call that prints. After the call they are one more
/// than its statement's number, and before it 0, which disowns what came since the last mark.
const MARK: &[u8] = b"\x1b\x1e\x1f";
const DIGITS: usize = 7;

/// Failing tests, run again.
pub struct Traces {
    pub spectra: Id<Spectra>,
    pub traces: Vec<Trace>,
}

pub struct Trace {
    /// Its place in the suite.
    pub test: usize,
    pub ending: Ending,
    /// Where the output first goes wrong, if it does.
    pub wrong_byte: Option<usize>,
    pub output: Vec<u8>,
    /// For each stretch of the output, its end and the statement that printed it.
    printed: Printed,
    /// The last statement to begin.
    pub last: Option<StatementId>,
    /// The loop that had turned most often since it last began.
    pub longest_loop: Option<StatementId>,
}

pub struct Tracer;

impl KnowledgeSource for Tracer {
    fn name(&self) -> &'static str {
        "tracer"
    }

    fn wakes_on(&self) -> Vec<Kind> {
        vec![Kind::of::<Probes>()]
    }

    fn bid(&self, board: &Board, _: News) -> Option<Bid> {
        let costs = board.first::<TestSetup>().and(board.first::<Costs>())?.1;
        let tests = chosen(&board[board.first::<Ranking>()?.1.spectra], costs, TRACED);
        let build = COST_OF_BUILDING.max(board.first::<Probes>()?.1.cost_of_a_build());
        let cost = build + tests.iter().map(|&(test, steps)| costs.of_run(test, steps)).sum::<u64>();
        (!tests.is_empty()).then_some(Bid { value: 1.0, cost })
    }

    fn run(&self, board: &Board, _: News, posts: &mut Posts) {
        let (Some((_, setup)), Some((probed, probes)), Some((id, spectra)), Some((_, costs))) =
            (board.first::<TestSetup>(), board.first::<Probes>(), board.first::<Spectra>(), board.first::<Costs>())
        else {
            return;
        };
        match trace(board, setup, probes, spectra, &chosen(spectra, costs, TRACED)) {
            Ok(traces) => _ = posts.post(Traces { spectra: id, traces }, &[probed.any(), id.any()]),
            Err(error) => {
                _ = posts.post(Caveat(format!("the failing tests were not traced, as {error}")), &[probed.any()])
            }
        }
    }
}

/// Failing tests from all over the suite, with the steps that they will take.
pub fn chosen(spectra: &Spectra, Costs { steps, .. }: &Costs, most: usize) -> Vec<(usize, u64)> {
    let traceable = spectra.runs.iter().zip(steps).enumerate().filter_map(|(test, (run, &steps))| match run.failure {
        None | Some(Failure::Stopped(Ending::OutOfTime(_) | Ending::WroteTooMuch)) => None,
        Some(Failure::Stopped(Ending::OutOfSteps(_))) => Some((test, FUEL.min(steps))),
        Some(_) => (steps <= FUEL).then_some((test, steps)),
    });
    let traceable: Vec<_> = traceable.collect();
    traceable.iter().copied().step_by(traceable.len().div_ceil(most).max(1)).collect()
}

fn trace(
    board: &Board,
    setup: &TestSetup,
    probes: &Probes,
    spectra: &Spectra,
    tests: &[(usize, u64)],
) -> Result<Vec<Trace>> {
    let (sandbox, judge, suite) = (Sandbox::new(setup)?, Judge::new(&setup.comparison)?, &board[spectra.suite]);
    let places = Places::new(&spectra.statements);
    let edits = probes.0.iter().map(|(unit, probes)| (&board[*unit], edits(&board[*unit], probes, &places)));
    // The first counter holds the last statement, and the others the turns of each loop.
    let executable = build_with(&sandbox, edits, spectra.statements.len() + 1).map_err(|error| match error {
        Error::Compile(messages) => Error::Edited(messages),
        other => other,
    })?;
    let traces = sandbox.each(&executable, suite, tests, |worker, &(test, _)| {
        let run = worker.run(&suite.tests[test], FUEL)?;
        let statement = |number| statement(number, spectra);
        let (output, printed) = unmark(run.output, statement);
        let longest = run.counts.iter().enumerate().skip(1).filter(|&(_, &turns)| turns > 0).max_by_key(|it| it.1);
        let failure = judge.failure(&suite.tests[test], &Run { output: &output, refused: None, ..run });
        let trace = Trace {
            test,
            ending: run.ending,
            wrong_byte: judge.first_wrong_byte(&suite.tests[test].expected, &output),
            output,
            printed,
            last: statement(run.counts[0] as usize),
            longest_loop: longest.and_then(|(number, _)| statement(number)),
        };
        Ok(is_alike(failure.as_ref(), spectra.runs[test].failure.as_ref()).then_some(trace))
    })?;
    Ok(traces.into_iter().flatten().collect())
}

/// Whether a test fails in this build as it really does. Stray memory may read otherwise, so the text need not be the
/// same.
fn is_alike(traced: Option<&Failure>, real: Option<&Failure>) -> bool {
    match (traced, real) {
        (Some(Failure::Stopped(a)), Some(Failure::Stopped(b))) => discriminant(a) == discriminant(b),
        _ => traced.map(discriminant) == real.map(discriminant),
    }
}

fn edits(unit: &Unit, probes: &[Probe], places: &Places) -> Vec<Edit> {
    let counters = probe::counters();
    let mut edits = Vec::new();
    for probes in probes.chunk_by(|a, b| a.function == b.function) {
        let numbered = probes.iter().filter_map(|probe| match probe.site.event {
            Event::Statement(id) => Some((id, probe.statement?.index() + 1)),
            _ => None,
        });
        let numbers: FxHashMap<_, _> = numbered.collect();
        let function = &unit.functions[probes[0].function];
        edits.extend(probes.iter().filter_map(|probe| {
            probe.with(match probe.site.event {
                Event::Turn(id) => {
                    numbers.get(&id).map(|number| format!("{counters}[0]={number},++{counters}[{number}]"))
                }
                Event::Statement(id) => numbers.get(&id).map(|number| match function.statements[id].kind {
                    StmtKind::While { .. } | StmtKind::For { .. } | StmtKind::MacroLoop { .. } => {
                        format!("{counters}[0]={number},{counters}[{number}]=0")
                    }
                    _ => format!("{counters}[0]={number}"),
                }),
                Event::Entry => None,
            })
        }));
        for (call, _) in prints(function) {
            if let Some(owner) = places.holding(&unit.file, call) {
                let mark = |number| format!("__builtin_printf(\"\\033\\036\\037{number:0DIGITS$}\")");
                let (disown, claim) = (mark(0), mark(owner.index() + 1));
                edits.push(Edit::insertion(call.start, format!("__extension__({{int plansight_r=({disown},")));
                edits.push(Edit::insertion(call.end, format!(");{claim};plansight_r;}})")));
            }
        }
    }
    edits
}

/// The calls that print, with their arguments.
pub fn prints(function: &Function) -> impl Iterator<Item = (Span, &[ExprId])> {
    function.expressions.iter().filter_map(|call| {
        let ExprKind::Call { callee, arguments } = &call.kind else { return None };
        let ExprKind::Function(name) = &function.expressions[*callee].kind else { return None };
        PRINTERS.contains(&name.as_str()).then_some((call.span, &arguments[..]))
    })
}

/// The statement that a program says has this number, from 1.
pub fn statement(number: usize, spectra: &Spectra) -> Option<StatementId> {
    (1..=spectra.statements.len()).contains(&number).then(|| (number - 1).into())
}

type Printed = Vec<(usize, Option<StatementId>)>;

/// The output without its marks, and who printed each stretch of it.
fn unmark(mut marked: &[u8], statement: impl Fn(usize) -> Option<StatementId>) -> (Vec<u8>, Printed) {
    let (mut output, mut printed) = (Vec::new(), Vec::new());
    while let Some(at) = marked.windows(MARK.len() + DIGITS).position(|window| window.starts_with(MARK)) {
        let digits = &marked[at + MARK.len()..][..DIGITS];
        output.extend_from_slice(&marked[..at]);
        if at > 0 {
            printed.push((output.len(), String::from_utf8_lossy(digits).parse().ok().and_then(&statement)));
        }
        marked = &marked[at + MARK.len() + DIGITS..];
    }
    output.extend_from_slice(marked);
    (output, printed)
}

impl Trace {
    /// The statement that printed the first wrong byte, all that it printed in that call, and the byte's place there.
    pub fn wrong_print(&self) -> Option<(StatementId, &[u8], usize)> {
        let byte = self.wrong_byte?;
        let (before, rest) = self.printed.split_at(self.printed.partition_point(|&(end, _)| end <= byte));
        let (start, &(end, printer)) = (before.last().map_or(0, |&(end, _)| end), rest.first()?);
        Some((printer?, &self.output[start..end], byte - start))
    }
}

impl Fact for Traces {
    fn describe(&self, _: &Board) -> String {
        format!("traces of {} failing tests", self.traces.len())
    }
}
