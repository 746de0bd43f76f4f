//! Fault location: one board for the program, and one for each function that it comes to suspect.

mod changes;
mod evidence;
pub mod last;
mod reference;
mod results;
mod summaries;
mod transcript;

use std::borrow::Borrow;
use std::path::PathBuf;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, OnceLock};
use std::thread;
use std::time::Duration;

use anyhow::{Context, anyhow, bail, ensure};
use plansight_blackboard::{Board, Budget, Scheduler};
use plansight_comparison::{Collator, Historian, PlanWitness};
use plansight_coverage::{Coverage, Harness, Progress, Recorded};
use plansight_localizer::{Examiner, Explainer, Grouper, KnownFault, Localizer, Shortlister, Weigher};
use plansight_model::ranking::Technique;
use plansight_model::source::SourceFile;
use plansight_model::spectra::Spectra;
use plansight_model::syntax::{ProgramFile, STACK_BYTES};
use plansight_model::testing::{Comparison, Limits, Obstacle, TestFolder, TestSetup};
use plansight_mutation::{Breeder, Follower, Guesser, Mutator, Watcher};
use plansight_parser::{Project, UnitParser};
use plansight_runner::{search_beside, toolchain_from_environment, with_included_files};
use plansight_symptoms::{Crash, Echo, Origin, Output, Sanitizer, Tracer, Tracker, Warner, Wording};
use plansight_workshop::{ProjectSetup, project_files};

pub use results::{FailedTest, LocatedCause, LocatedChunk, LocatedStatement, Location, Measures, TestCounts};
pub use transcript::Transcript;

use crate::Sources;
use crate::plans::Catalogue;
use crate::recognition::contained;
use evidence::Purse;
use reference::ReferenceReader;
use summaries::Summariser;

/// Waits for the library of plans. `None` if it cannot be loaded.
type Plans<'a> = &'a (dyn Fn() -> Option<&'a Catalogue> + Sync);

/// Which tests to run, and how to judge and rank. The compiler comes from `$CC`, `$CFLAGS` and `$LDLIBS`.
#[derive(Clone, Debug, Default)]
pub struct LocateOptions {
    pub tests: TestFolder,
    /// Files of the program that judge it, and so are neither ranked nor edited.
    pub harness: Vec<PathBuf>,
    /// A real path. The program may include no file outside it, but for those that are named.
    pub within: Option<PathBuf>,
    pub comparison: Comparison,
    pub limits: Limits,
    /// A project in the working folder that has its own build and tests. With it, those above are not used.
    pub project: Option<ProjectSetup>,
    /// Coverage to read, in place of running any test.
    pub recorded: Option<Recorded>,
    /// A formula to rank by alone. Without one, all kinds of evidence are weighed.
    pub technique: Option<Technique>,
    /// The work to spend on evidence beyond coverage, as the time that it takes one core.
    pub budget: Option<Duration>,
    /// A correct program for the same job: a C file, or a folder of them.
    pub reference: Option<PathBuf>,
    /// A git revision. What has changed since is more suspicious.
    pub since: Option<String>,
    /// Where the fault really is, to measure the techniques by.
    pub known_faults: Vec<KnownFault>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Depth {
    Full,
    /// A repair tries edits of its own, so only the evidence that takes no build is gathered.
    ForRepair,
}

/// A program's finished board, with the files and the plans that it was worked out from.
pub struct Located<C> {
    pub board: Board,
    /// The index of `files`.
    pub project: Project,
    pub files: Vec<Arc<SourceFile>>,
    pub catalogue: C,
}

/// Puts one team to work on the program's board. The order is that of their bids.
/// `catalogue` is called on another thread while the tests run. `is_halted` is cleared while evidence is gathered, and
/// setting it then gives the best ranking so far.
pub fn locate<C: Borrow<Catalogue> + Send + Sync>(
    sources: &Sources,
    options: LocateOptions,
    depth: Depth,
    catalogue: impl FnOnce() -> anyhow::Result<C> + Send,
    is_halted: &AtomicBool,
    progress: &dyn Progress,
) -> anyhow::Result<Located<C>> {
    let LocateOptions { tests, harness, within, comparison, limits, project, recorded, .. } = options;
    let LocateOptions { technique, budget, reference, since, known_faults, .. } = options;
    let reference = reference.map(reference::find).transpose()?;
    let mut board = Board::default();
    let files = if let Some(recorded) = recorded {
        board.give(recorded);
        let role = project.map(|setup| setup.roles()).transpose()?;
        sources.files.iter().filter(|file| role.as_ref().is_none_or(|role| role(&file.path).0)).cloned().collect()
    } else if let Some(setup) = project {
        board.give(setup);
        sources.files.clone()
    } else {
        let mut toolchain = toolchain_from_environment()?;
        let files = with_included_files(sources.files.clone(), &toolchain, within.as_deref());
        if !harness.is_empty() {
            search_beside(&mut toolchain, &sources.files);
            board.give(Harness(harness));
        }
        board.give(TestSetup { compiled: compiled(sources)?, toolchain, tests, comparison, limits });
        files
    };
    if let Some(revision) = since {
        board.give(changes::since(revision)?);
    }
    files.iter().for_each(|file| _ = board.give(ProgramFile(file.clone())));
    technique.into_iter().for_each(|technique| _ = board.give(technique));
    known_faults.into_iter().for_each(|fault| _ = board.give(fault));

    let (project, loaded) = (Project::new(files.clone()), OnceLock::new());
    thread::scope(|scope| {
        let load = || _ = loaded.set(contained(catalogue).unwrap_or_else(|cause| Err(anyhow!(cause))));
        thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, load)?;
        let plans: Plans = &|| loaded.wait().as_ref().ok().map(C::borrow);
        let purse = Purse::new(budget, is_halted);
        let (must_stop, budget) = (&|| purse.must_stop(), &|board: &Board| purse.steps(board));

        let mut team = Scheduler::default().with(UnitParser::new(&project)).with(Coverage::new(progress));
        team = team.with(Localizer).with(Summariser { files: &files, project: &project, plans });
        team = team.with(Explainer).with(Grouper).with(Examiner);
        if technique.is_none() && depth == Depth::Full {
            team = team
                .with(purse.paying(Tracer))
                .with(purse.paying(Output))
                .with(purse.paying(Origin))
                .with(purse.paying(Crash))
                .with(purse.paying(Sanitizer { must_stop }))
                .with(purse.paying(Breeder { budget, must_stop }))
                .with(purse.paying(Mutator { progress, must_stop }))
                .with(purse.paying(Watcher { must_stop }))
                .with(purse.paying(Guesser { must_stop }))
                .with(purse.paying(Follower { must_stop }))
                .with(&purse);
        }
        if technique.is_none() {
            team = team.with(Warner).with(Wording).with(Tracker).with(Echo).with(Shortlister);
            team = team.with(Collator).with(Historian).with(PlanWitness).with(Weigher);
        }
        if let Some(sources) = reference {
            team = team.with(ReferenceReader { sources, plans });
        }
        anyhow::Ok(team.run(&mut board, Budget::UNLIMITED))
    })?;
    let catalogue = loaded.into_inner().expect("its thread has ended")?;
    Ok(Located { board, project, files, catalogue })
}

/// The C files of the project in the working folder.
pub fn project_sources() -> anyhow::Result<Sources> {
    let mut paths = project_files(".".as_ref())?;
    paths.retain(|path| {
        path.extension().is_some_and(|it| it == "c" || it == "h") && path.is_file() && !path.is_symlink()
    });
    ensure!(!paths.is_empty(), "there is no C file here; run this in a project's root, or name C files and --tests");
    let mut sources = Sources::find(&paths);
    // The project's build says whether one that cannot be read matters.
    sources.skipped.iter_mut().for_each(|skipped| skipped.named = false);
    Ok(sources)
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

impl<C> Located<C> {
    /// The ranking, or what stood in its way.
    pub fn location(&self) -> anyhow::Result<Location> {
        match self.board.first::<Obstacle>() {
            Some((_, Obstacle(cause))) => bail!("{cause}"),
            None => Location::read(&self.board).context("the program's files could not be read"),
        }
    }

    /// What limits how far the answer can be trusted, a sentence each.
    pub fn caveats(&self) -> Vec<String> {
        results::caveats(&self.board)
    }

    /// The spectra as a file that [`Recorded`] can name, if there are any.
    pub fn saved(&self) -> anyhow::Result<Option<Vec<u8>>> {
        let spectra = self.board.first::<Spectra>().map(|(_, spectra)| spectra);
        Ok(spectra.map(|spectra| plansight_coverage::save(spectra, &self.board[spectra.suite])).transpose()?)
    }

    /// Who posted what, and why.
    pub fn trace(&self) -> String {
        self.board.trace()
    }
}
