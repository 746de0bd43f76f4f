//! Fault location: one board for the program, and one for each function that it comes to suspect.

mod results;
mod summaries;

use std::path::PathBuf;
use std::sync::Arc;
use std::thread;

use anyhow::{Context, bail, ensure};
use plansight_blackboard::{Board, Budget, Scheduler};
use plansight_coverage::{Coverage, Progress};
use plansight_library::Library;
use plansight_localizer::{Explainer, Localizer};
use plansight_model::ranking::{Suspect, Technique};
use plansight_model::syntax::{ProgramFile, STACK_BYTES};
use plansight_model::testing::{Comparison, Limits, Obstacle, TestFolder, TestSetup};
use plansight_parser::{Project, UnitParser};
use plansight_runner::{toolchain_from_environment, with_included_files};
use rayon::prelude::*;

pub use results::{FailedTest, LocatedChunk, LocatedStatement, Location, TestCounts};

use crate::Sources;
use crate::recognition::Recogniser;

/// Which tests to run, and how to judge and rank. The compiler comes from `$CC`, `$CFLAGS` and `$LDLIBS`.
#[derive(Clone, Debug, Default)]
pub struct LocateOptions {
    pub tests: TestFolder,
    pub comparison: Comparison,
    pub limits: Limits,
    pub technique: Technique,
}

/// A program's finished board.
pub struct Located(Board);

/// Runs the program's board, then those of its suspect functions, and then the program's again with what they found.
/// `library` is called on another thread while the tests run.
pub fn locate(
    sources: &Sources,
    LocateOptions { tests, comparison, limits, technique }: LocateOptions,
    library: impl FnOnce() -> anyhow::Result<Library> + Send,
    progress: &dyn Progress,
) -> anyhow::Result<Located> {
    let setup =
        TestSetup { compiled: compiled(sources)?, toolchain: toolchain_from_environment()?, tests, comparison, limits };
    let files = with_included_files(sources.files.clone(), &setup.toolchain);
    let project = Project::new(files.clone());
    let scheduler = Scheduler::default()
        .with(UnitParser::new(&project))
        .with(Coverage::new(progress))
        .with(Localizer)
        .with(Explainer);
    let mut board = Board::default();
    for file in &files {
        board.give(ProgramFile(file.clone()));
    }
    board.give(setup);
    board.give(technique);
    let library = thread::scope(|scope| {
        let loading = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, library)?;
        scheduler.run(&mut board, Budget::UNLIMITED);
        loading.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })?;

    let recogniser = Recogniser::new(&project, &library);
    let suspects: Vec<_> = board.all::<Suspect>().map(|(_, Suspect(routine))| routine.clone()).collect();
    let summaries = suspects.par_iter().flat_map_iter(|routine| {
        let file = files.iter().position(|file| Arc::ptr_eq(file, &routine.file));
        let mut definitions = file.into_iter().flat_map(|file| project.definitions(file));
        let definition = definitions
            .find(|it| it.name == routine.name && it.span.range().contains(&(routine.span.end as usize - 1)));
        summaries::of(routine, definition.as_ref(), &recogniser, &library)
    });
    for summary in summaries.collect::<Vec<_>>() {
        board.give(summary);
    }
    scheduler.run(&mut board, Budget::UNLIMITED);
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
