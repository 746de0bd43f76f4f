//! Which probes go into a program, and the build that holds them.

use std::sync::Arc;

use index_vec::IndexVec;
use plansight_evidence::{Probe, blamed_lines, fuelled_sites};
use plansight_model::source::Span;
use plansight_model::spectra::{Routine, Statement, StatementId};
use plansight_model::syntax::Unit;
use plansight_rewrite::{Event, Site};
use plansight_runner::{Error, Result, probe};

/// How often the compiler may turn probes down.
const ATTEMPTS: usize = 10;
/// For the last few, a file that it blames loses them all.
const LAST_ATTEMPTS: usize = 4;

/// A probe that the compiler has yet to accept.
struct Candidate {
    site: Site,
    function: usize,
    routine: Arc<Routine>,
    /// The statement that it counts, if any.
    statement: Option<Span>,
    steps: u32,
}

/// A program that counts its statements.
pub struct Probed<T> {
    pub built: T,
    /// One for each counter.
    pub statements: IndexVec<StatementId, Statement>,
    /// File by file.
    pub probes: Vec<Vec<Probe>>,
    /// What has no probes, and why.
    pub caveats: Vec<String>,
}

/// Builds the program with probes. Macros can make code other than it looks, so probes that the compiler turns down are
/// left out. `is_sound` says whether the program compiles without any, and is asked only if it does not with all.
/// `compile` gets each file's probes, and how many statements they count.
pub fn build<T>(
    units: &[&Unit],
    is_test_code: &[bool],
    mut compile: impl FnMut(&[Vec<Probe>], usize) -> Result<T>,
    is_sound: impl Fn() -> bool,
) -> Result<Probed<T>> {
    let mut probes: Vec<Vec<Candidate>> = units.iter().map(|unit| probes_of(unit)).collect();
    // Test code is not ranked, but its loops must end too.
    for (probes, _) in probes.iter_mut().zip(is_test_code).filter(|&(_, &is_test_code)| is_test_code) {
        probes.retain(|probe| probe.steps > 0);
        probes.iter_mut().for_each(|probe| probe.statement = None);
    }
    let mut caveats: Vec<String> = units.iter().flat_map(|unit| unread(unit)).collect();
    let mut attempts_left = ATTEMPTS;
    loop {
        attempts_left -= 1;
        let mut statements = IndexVec::new();
        let numbered: Vec<_> = probes.iter().map(|probes| number(probes, &mut statements)).collect();
        if statements.len() > probe::MAX_COUNTERS {
            return Err(Error::TooManyStatements);
        }
        let messages = match compile(&numbered, statements.len()) {
            Ok(built) => return Ok(Probed { built, statements, probes: numbered, caveats }),
            Err(Error::Compile(messages)) => messages,
            Err(error) => return Err(error),
        };
        let before = caveats.len();
        if attempts_left > 0 && is_sound() {
            for (unit, probes) in units.iter().zip(&mut probes) {
                if attempts_left > LAST_ATTEMPTS {
                    caveats.extend(withdraw(unit, probes, &messages));
                } else if blamed_lines(unit, &messages).next().is_some() && !std::mem::take(probes).is_empty() {
                    caveats.push(format!(
                        "{} is not ranked, as it does not compile with probes",
                        unit.file.path.display()
                    ));
                }
            }
        }
        if caveats.len() == before {
            return Err(Error::Edited(messages));
        }
    }
}

fn probes_of(unit: &Unit) -> Vec<Candidate> {
    let mut probes = Vec::new();
    for (index, function) in unit.functions.iter().enumerate() {
        let routine = Arc::new(Routine { file: unit.file.clone(), name: function.name.clone(), span: function.span });
        probes.extend(fuelled_sites(&unit.file, function).into_iter().map(|(site, steps)| {
            let statement =
                if let Event::Statement(id) = site.event { Some(function.statements[id].header) } else { None };
            Candidate { site, function: index, routine: routine.clone(), statement, steps }
        }));
    }
    probes.sort_by_key(|probe| probe.site.at);
    probes
}

/// Adds the statements that a file's probes count.
fn number(candidates: &[Candidate], statements: &mut IndexVec<StatementId, Statement>) -> Vec<Probe> {
    let probes = candidates.iter().map(|&Candidate { site, function, ref routine, statement, steps }| {
        let statement =
            statement.map(|span| statements.push(Statement { routine: routine.clone(), span, is_executable: true }));
        Probe { site, function, statement, steps, begins_run: false }
    });
    probes.collect()
}

/// Takes out the probes on each line that the compiler blames, or else all of that function's. Says which went.
fn withdraw(unit: &Unit, probes: &mut Vec<Candidate>, messages: &str) -> Vec<String> {
    let file = &unit.file;
    let prefix = format!("{}:", file.path.display());
    let mut caveats = Vec::new();
    // One misplaced probe draws many messages, so only the first in each function is believed.
    let mut handled = Vec::new();
    for line in blamed_lines(unit, messages) {
        let Some(function) = unit.functions.iter().find(|it| file.lines(it.span).contains(&line)) else { continue };
        if handled.contains(&function.span) {
            continue;
        }
        handled.push(function.span);
        let before = probes.len();
        probes.retain(|probe| file.line(probe.site.at) != line);
        if probes.len() < before {
            caveats.push(format!("{prefix}{line}: this line is not ranked, as it does not compile with a probe"));
            continue;
        }
        probes.retain(|probe| probe.routine.span != function.span);
        if probes.len() < before {
            caveats
                .push(format!("{prefix}{line}: `{}` is not ranked, as it does not compile with probes", function.name));
        }
    }
    caveats
}

/// A sentence for each function that the parser could not read, in whole or in part.
fn unread(unit: &Unit) -> impl Iterator<Item = String> {
    let place = |span: Span| format!("{}:{}", unit.file.path.display(), unit.file.line(span.start));
    let whole = unit.unparsed.iter().map(move |(definition, unparsed)| {
        format!(
            "{}: `{}` is not ranked, as it cannot be parsed: {}",
            place(definition.span),
            definition.name,
            unparsed.cause
        )
    });
    let parts = unit.functions.iter().filter_map(move |function| {
        Some(format!(
            "{}: a part of `{}` is not ranked, as it cannot be parsed",
            place(*function.skipped.first()?),
            function.name
        ))
    });
    whole.chain(parts)
}
