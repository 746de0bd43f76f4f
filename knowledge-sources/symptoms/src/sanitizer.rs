//! Runs a few tests in a build that checks memory, arithmetic and reads of variables that have no value.

use plansight_blackboard::{Bid, Board, Fact, Kind, KnowledgeSource, News, Posts};
use plansight_evidence::{Clue, Costs, Probes, Signal, Tested, Trails, build_with};
use plansight_model::Name;
use plansight_model::source::normalised;
use plansight_model::spectra::{Places, Spectra, StatementId};
use plansight_model::syntax::Unit;
use plansight_model::testing::{Ending, Failure, TestSetup};
use plansight_rewrite::Event;
use plansight_runner::{Error, Executable, MustStop, Result, Run, Sandbox, probe};

use crate::tracer::{self, FUEL};
use crate::{Blame, tally, tracker, unset};

const COST_OF_BUILDING: u64 = 250_000;
/// A large program takes this many times as long to compile with them.
const SLOWER: u64 = 4;
const COST_OF_A_RUN: u64 = 5_000;
/// How many failing tests are run, and likewise passing ones.
const EXAMINED: usize = 4;
const FLAGS: [&str; 3] = ["-fsanitize=address,undefined", "-O0", "-g0"];
/// Unless a test crashes, it comes after the mutants, which may leave nothing to explain.
const VALUE_WITH_NO_CRASH: f32 = 1e-3;
/// A project has one build at a time, so there it must come after all that needs the mutants' build.
const VALUE_IN_A_PROJECT: f32 = 1e-7;

pub struct Sanitizer<'a> {
    pub must_stop: MustStop<'a>,
}

/// So many tests have been run with checks.
struct Checked(usize);

/// A variable whose first read without a value is recorded, in the counter after its place in the list.
struct Followed {
    name: Name,
    declaration: Option<StatementId>,
}

/// Something wrong that a run did.
struct Report {
    signal: Signal,
    statement: StatementId,
    /// To follow "test NAME".
    deed: String,
}

impl KnowledgeSource for Sanitizer<'_> {
    fn name(&self) -> &'static str {
        "sanitizer"
    }

    fn wakes_on(&self) -> Vec<Kind> {
        vec![Kind::of::<Probes>()]
    }

    fn bid(&self, board: &Board, _: News) -> Option<Bid> {
        let ((_, spectra), (_, costs)) = (board.first::<Spectra>()?, board.first::<Costs>()?);
        let is_crash = |ending| matches!(ending, Ending::Signalled(_));
        let (crashes, cost, value) = match (board.first::<Tested>(), board.first::<Trails>()) {
            (Some((_, Tested(project))), Some((_, Trails(trails)))) => {
                let crashes = trails.iter().any(|trail| tracker::stop(trail, spectra).is_some_and(is_crash));
                (crashes, project.cost_of_a_build(), VALUE_IN_A_PROJECT)
            }
            _ => {
                let mut failures = spectra.runs.iter().filter_map(|run| run.failure.as_ref());
                (
                    failures.any(|it| matches!(*it, Failure::Stopped(it) if is_crash(it))),
                    COST_OF_BUILDING.max(SLOWER * board.first::<Probes>()?.1.cost_of_a_build()),
                    VALUE_WITH_NO_CRASH,
                )
            }
        };
        // A first value that cures is best explained by the read that lacked one.
        let mut cures = board.all::<Clue>().filter(|(_, it)| it.is_cure());
        let is_cured = cures.any(|(_, it)| spectra.statements[it.statement].is_executable);
        let tests = chosen(spectra, costs);
        let cost = cost + tests.len() as u64 * COST_OF_A_RUN;
        let is_wanted = board.first::<Clue>().is_some() && !tests.is_empty() && (crashes || !is_cured);
        is_wanted.then_some(Bid { value: if crashes { 1.0 } else { value }, cost })
    }

    fn run(&self, board: &Board, _: News, posts: &mut Posts) {
        let (Some((probed, probes)), Some((_, spectra)), Some((_, costs))) =
            (board.first::<Probes>(), board.first::<Spectra>(), board.first::<Costs>())
        else {
            return;
        };
        let tests = chosen(spectra, costs);
        let reports = if let Some((_, setup)) = board.first::<TestSetup>() {
            // A compiler may have no sanitizers, and a macro may hide a write to a variable.
            let mut attempts = [(true, true), (false, true), (true, false)].into_iter();
            attempts.find_map(|checks| examine(board, setup, probes, spectra, &tests, checks).ok())
        } else {
            let outputs =
                board.first::<Tested>().and_then(|(_, Tested(project))| project.sanitized(&tests, self.must_stop).ok());
            outputs
                .map(|all| all.iter().zip(&tests).map(|(output, &test)| faults(output, None, spectra, test)).collect())
        };
        let Some(reports) = reports else { return };
        let checked = posts.post(Checked(tests.len()), &[probed.any()]);
        let (failing, passing): (Vec<_>, Vec<_>) =
            tests.iter().zip(&reports).partition(|&(&test, _)| spectra.runs[test].failure.is_some());
        for signal in [Signal::Sanitizer, Signal::Unset] {
            let own = failing.iter().flat_map(|&(&test, reports)| reports.iter().map(move |report| (test, report)));
            let blames =
                own.filter(|(_, report)| report.signal == signal).map(|(test, &Report { statement, ref deed, .. })| {
                    // A test that does the same can pass by luck, so that counts only half against it.
                    let alike =
                        passing.iter().filter(|(_, reports)| reports.iter().any(|it| it.statement == statement));
                    let strength = 1.0 - alike.count() as f64 / (2 * passing.len()).max(1) as f64;
                    let sentence = format!("Test {} {deed}.", board[spectra.suite].tests[test].name);
                    Blame { statement, test, strength, sentence: Some(sentence) }
                });
            tally(signal, blames, failing.len()).for_each(|clue| _ = posts.post(clue, &[checked.any()]));
        }
    }
}

/// Empty where no failing test can be run again.
fn chosen(spectra: &Spectra, costs: &Costs) -> Vec<usize> {
    let failing: Vec<_> = tracer::chosen(spectra, costs, EXAMINED).into_iter().map(|(test, _)| test).collect();
    let Some(&first) = failing.first() else { return failing };
    let mut passing: Vec<_> =
        (0..spectra.runs.len()).filter(|&it| spectra.runs[it].failure.is_none() && costs.steps[it] <= FUEL).collect();
    passing.sort_by_cached_key(|&test| {
        spectra.runs[test].covered.symmetric_difference_count(&spectra.runs[first].covered)
    });
    failing.into_iter().chain(passing.into_iter().take(EXAMINED)).collect()
}

fn examine(
    board: &Board,
    setup: &TestSetup,
    probes: &Probes,
    spectra: &Spectra,
    tests: &[usize],
    (sanitizes, follows): (bool, bool),
) -> Result<Vec<Vec<Report>>> {
    let mut setup = setup.clone();
    setup.toolchain.flags.extend(FLAGS.into_iter().filter(|_| sanitizes).map(Into::into));
    let (sandbox, suite) = (Sandbox::new(&setup)?, &board[spectra.suite]);
    let (executable, followed) = build(board, &sandbox, probes, spectra, follows)?;
    sandbox.each(&executable, suite, tests, |worker, &test| {
        worker.hear_errors();
        let run = worker.run(&suite.tests[test], FUEL)?;
        if run.counts[0] == 0 {
            return Err(Error::NoStart(run.ending));
        }
        let last = tracer::statement(run.counts[0] as usize, spectra);
        Ok(unset_reads(&run, &followed, spectra).into_iter().chain(faults(run.output, last, spectra, test)).collect())
    })
}

/// The first counter holds the number of the last statement to begin, from 1.
fn build(
    board: &Board,
    sandbox: &Sandbox,
    probes: &Probes,
    spectra: &Spectra,
    follows: bool,
) -> Result<(Executable, Vec<Followed>)> {
    let (counters, places, mut followed) = (probe::counters(), Places::new(&spectra.statements), Vec::new());
    let mut files = Vec::new();
    for (unit, probes) in &probes.0 {
        let unit: &Unit = &board[*unit];
        let number = |span| places.holding(&unit.file, span).map_or(0, |statement| statement.index() + 1);
        let marks = probes.iter().filter_map(|probe| {
            let (Event::Statement(id) | Event::Turn(id)) = probe.site.event else { return probe.with(None) };
            probe.with(Some(format!("{counters}[0]={}", number(unit.functions[probe.function].statements[id].header))))
        });
        let mut edits: Vec<_> = marks.collect();
        for function in unit.functions.iter().filter(|_| follows) {
            let (variables, first) = (unset::variables(unit, function), followed.len() + 1);
            edits.extend(unset::edits(function, &variables, |variable, span| {
                format!("{counters}[{0}]||({counters}[{0}]={1})", first + variable, number(span))
            }));
            followed.extend(variables.iter().map(|&(var, span)| Followed {
                name: function.variables[var].name.clone(),
                declaration: places.holding(&unit.file, span),
            }));
        }
        files.push((unit, edits));
    }
    Ok((build_with(sandbox, files, followed.len() + 1)?, followed))
}

fn unset_reads(run: &Run, followed: &[Followed], spectra: &Spectra) -> Vec<Report> {
    let mut reports = Vec::new();
    for (Followed { name, declaration }, &number) in followed.iter().zip(&run.counts[1..]) {
        let Some(reader) = tracer::statement(number as usize, spectra) else { continue };
        let deed = format!("reads `{name}` on line {} before it has a value", spectra.line(reader));
        reports.extend(declaration.map(|statement| Report { signal: Signal::Unset, statement, deed: deed.clone() }));
        reports.push(Report { signal: Signal::Sanitizer, statement: reader, deed });
    }
    reports
}

/// What the sanitizers wrote. That of addresses stops the run at the first fault, which is in the `last` statement
/// if that is known, and otherwise in the first frame of its stack that the test ran.
fn faults(output: &[u8], last: Option<StatementId>, spectra: &Spectra, test: usize) -> Vec<Report> {
    let ran =
        || spectra.runs[test].covered.ones().map(StatementId::from).filter(|&it| spectra.statements[it].is_executable);
    // From `file:line`, with or without a column.
    let at = |place: &str| {
        let (file, numbers) = place.split_once(':')?;
        let (line, file) = (numbers.split(':').next()?.parse().ok()?, normalised(file.as_ref()));
        ran().rfind(|&it| {
            let statement = &spectra.statements[it];
            let own = normalised(&statement.routine.file.path);
            statement.lines().contains(&line) && (file.ends_with(&own) || own.ends_with(&file))
        })
    };
    let text = String::from_utf8_lossy(output);
    let report = |(number, line): (usize, &str)| {
        let (statement, fault) = if let Some((place, fault)) = line.split_once(": runtime error: ") {
            (at(place).or_else(|| at(place.rsplit(' ').next()?))?, fault)
        } else {
            let fault = line.split_once("ERROR: AddressSanitizer: ")?.1;
            let mut stack = text.lines().skip(number).take_while(|line| !line.is_empty());
            let statement = last.or_else(|| stack.find_map(|frame| at(frame.rsplit(' ').next()?)))?;
            (statement, fault.split([':', '(']).next()?.split(" on ").next()?.trim())
        };
        let deed = format!("trips a sanitizer on line {}: {fault}", spectra.line(statement));
        Some(Report { signal: Signal::Sanitizer, statement, deed })
    };
    text.lines().enumerate().filter_map(report).collect()
}

impl Fact for Checked {
    fn describe(&self, _: &Board) -> String {
        format!("{} tests have been run with checks", self.0)
    }
}
