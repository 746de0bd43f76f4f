//! Fault location: one board for the program, and one for each function that it comes to suspect.

mod evidence;
mod reference;
mod results;
mod summaries;

use std::path::PathBuf;
use std::sync::atomic::AtomicBool;
use std::thread;
use std::time::Duration;

use anyhow::{Context, bail, ensure};
use plansight_blackboard::{Board, Budget, Scheduler};
use plansight_comparison::{Collator, PlanWitness};
use plansight_coverage::{Coverage, Progress};
use plansight_localizer::{Examiner, Explainer, Grouper, KnownFault, Localizer, Weigher};
use plansight_model::ranking::Technique;
use plansight_model::syntax::{ProgramFile, STACK_BYTES};
use plansight_model::testing::{Comparison, Limits, Obstacle, TestFolder, TestSetup};
use plansight_parser::{Project, UnitParser};
use plansight_runner::{toolchain_from_environment, with_included_files};

pub use results::{FailedTest, LocatedCause, LocatedChunk, LocatedStatement, Location, Measures, TestCounts};

use crate::Sources;
use crate::plans::Catalogue;

/// Which tests to run, and how to judge and rank. The compiler comes from `$CC`, `$CFLAGS` and `$LDLIBS`.
#[derive(Clone, Debug)]
pub struct LocateOptions {
    pub tests: TestFolder,
    pub comparison: Comparison,
    pub limits: Limits,
    /// A formula to rank by alone. Without one, all kinds of evidence are weighed.
    pub technique: Option<Technique>,
    /// The work to spend on evidence beyond coverage, as the time that it takes one core.
    pub budget: Duration,
    /// A correct program for the same job: a C file, or a folder of them.
    pub reference: Option<PathBuf>,
    /// Where the fault really is, to measure the techniques by.
    pub known_faults: Vec<KnownFault>,
}

impl Default for LocateOptions {
    fn default() -> Self {
        let (tests, comparison, limits) = Default::default();
        Self {
            tests,
            comparison,
            limits,
            technique: None,
            budget: Duration::from_secs(10),
            reference: None,
            known_faults: Vec::new(),
        }
    }
}

/// A program's finished board.
pub struct Located(Board);

/// Runs the program's board, then those of its suspect functions, and then the program's again with what they found.
/// `catalogue` is called on another thread while the tests run. `is_halted` is cleared while evidence is gathered, and
/// setting it then gives the best ranking so far.
pub fn locate(
    sources: &Sources,
    LocateOptions { tests, comparison, limits, technique, budget, reference, known_faults }: LocateOptions,
    catalogue: impl FnOnce() -> anyhow::Result<Catalogue> + Send,
    is_halted: &AtomicBool,
    progress: &dyn Progress,
) -> anyhow::Result<Located> {
    let setup =
        TestSetup { compiled: compiled(sources)?, toolchain: toolchain_from_environment()?, tests, comparison, limits };
    let reference = reference.map(reference::find).transpose()?;
    let files = with_included_files(sources.files.clone(), &setup.toolchain);
    let project = Project::new(files.clone());
    let measuring = Scheduler::default().with(UnitParser::new(&project)).with(Coverage::new(progress)).with(Localizer);
    let mut board = Board::default();
    for file in &files {
        board.give(ProgramFile(file.clone()));
    }
    board.give(setup);
    if let Some(technique) = technique {
        board.give(technique);
    }
    let catalogue = thread::scope(|scope| {
        let loading = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, catalogue)?;
        measuring.run(&mut board, Budget::UNLIMITED);
        if technique.is_none() {
            evidence::gather(&mut board, budget, is_halted, progress);
        }
        loading.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })?;
    if let Some(reference) = reference {
        board.give(reference::read(&reference, &catalogue.library));
    }
    // Plans are worked out for the functions at the top of one ranking, and are evidence for the next.
    let weighing = Scheduler::default().with(Collator).with(PlanWitness);
    let weigh = |board: &mut Board| {
        if technique.is_none() {
            weighing.run(board, Budget::UNLIMITED);
            Scheduler::default().with(Weigher).run(board, Budget::UNLIMITED);
        }
    };
    weigh(&mut board);
    summaries::give(&mut board, &files, &project, &catalogue);
    weigh(&mut board);
    known_faults.into_iter().for_each(|fault| _ = board.give(fault));
    Scheduler::default().with(Explainer).with(Grouper).with(Examiner).run(&mut board, Budget::UNLIMITED);
    Ok(Located(board))
}

/// The files that go to the compiler.
fn compiled(sources: &Sources) -> anyhow::Result<Vec<PathBuf>> {
    // A program with a file missing is another program.
    if let Some(skipped) = sources.skipped.iter().find(|skipped| skipped.named) {
        bail!("{skipped}");
    }
    let mut compiled = Vec::new();
    for path in sources.files.iter().map(|file| &file.path) {
        match path.extension().and_then(|extension| extension.to_str()) {
            Some("c") => compiled.push(path.clone()),
            Some("h") => {}
            _ => bail!("{}: only .c and .h files can be named; put objects and libraries in $LDLIBS", path.display()),
        }
    }
    ensure!(!compiled.is_empty(), "there is no .c file to compile; name the one that holds `main` too");
    Ok(compiled)
}

impl Located {
    /// The ranking, or what stood in its way.
    pub fn location(&self) -> anyhow::Result<Location> {
        match self.0.first::<Obstacle>() {
            Some((_, Obstacle(cause))) => bail!("{cause}"),
            None => Location::read(&self.0).context("the program's files could not be read"),
        }
    }

    /// What limits how far the answer can be trusted, a sentence each.
    pub fn caveats(&self) -> Vec<String> {
        results::caveats(&self.0)
    }

    /// Who posted what, and why.
    pub fn trace(&self) -> String {
        self.0.trace()
    }
}
