//! plansight recognises what C code does, and finds its faults.
//!
//! Each job starts from [`Sources`], and gives the result that the command of its name writes as JSON.
//!
//! | Job | Call | Result |
//! |---|---|---|
//! | Say what code does | [`recognize`] | [`Recognition`] |
//! | Find plans that are nearly right | [`check`] | [`Check`] |
//! | Find the fault behind failing tests | [`locate`] | [`Location`] |
//! | Find a patch | [`repair()`] | [`Repair`] |
//! | Find where else a fix belongs | [`siblings()`] | [`SiblingReport`] |
//! | Say whether a patch is a likely one | [`rate`] | [`Rating`] |
//!
//! ```
//! let sources = plansight::Sources::of_text("f.c", "int f(char *s) { int n = 0; while (s[n]) n++; return n; }");
//! let recognition = plansight::recognize(&sources)?;
//! assert_eq!(recognition.functions[0].plans[0].plan, "string-length");
//! # anyhow::Ok(())
//! ```
//!
//! An [`Analyser`] loads the plans once for many calls, and takes plans and knowledge sources of your own. The latter are
//! written against [`blackboard`] and [`model`], as `examples/knowledge_source.rs` shows.
//!
//! Every call works on all cores, in threads of its own, and prints nothing. Files that cannot be read are listed in
//! [`Sources::skipped`], and functions that cannot be parsed in the result.

mod analyser;
mod batch;
mod budget;
mod cache;
mod checking;
mod chunking;
mod commands;
mod curation;
mod files;
#[doc(hidden)]
pub mod fuzzing;
mod location;
mod lsp;
mod plans;
mod rating;
mod recognition;
mod repair;
mod replacing;
mod report;
mod shard;
mod siblings;

pub use analyser::Analyser;
pub use checking::{Check, CheckSummary, Finding, Replacement};
pub use commands::command_line;
pub use files::{Skipped, Sources};
pub use location::{
    FailedTest, LocateOptions, LocatedCause, LocatedChunk, LocatedStatement, Location, Measures, TestCounts, Transcript,
};
pub use plansight_blackboard as blackboard;
pub use plansight_coverage::Recorded;
pub use plansight_localizer::KnownFault;
pub use plansight_model as model;
pub use plansight_model::ranking::Technique;
pub use plansight_model::testing::{Comparison, Limits, TestFolder};
pub use plansight_workshop::ProjectSetup;
pub use rating::{Probability, Rating, rate};
pub use recognition::{FoundPlan, Function, Recognition, Step, StepKind, Summary, Unread};
pub use repair::{Repair, RepairEdit, RepairOptions, RepairPatch, Sanitizers};
pub use siblings::{FoundSibling, Origin, SiblingReport, SiblingsOf};

/// Recognises the built-in plans in every function of some files.
///
/// ```no_run
/// let sources = plansight::Sources::find(&["src".into()]);
/// for function in plansight::recognize(&sources)?.functions {
///     function.plans.iter().for_each(|found| println!("{}: {}", function.name, found.sentence));
/// }
/// # anyhow::Ok(())
/// ```
pub fn recognize(sources: &Sources) -> anyhow::Result<Recognition> {
    Ok(Analyser::new()?.recognize(sources, None))
}

/// Finds code that is a built-in plan but for a small edit, each with an input that shows the fault.
///
/// ```no_run
/// for finding in plansight::check(&plansight::Sources::find(&["src".into()]))?.findings {
///     println!("{}:{}: {}", finding.file, finding.line, finding.message);
/// }
/// # anyhow::Ok(())
/// ```
pub fn check(sources: &Sources) -> anyhow::Result<Check> {
    Ok(Analyser::new()?.check(sources, None))
}

/// Runs a program's tests, and ranks its statements and chunks by how likely they are to hold the fault.
///
/// ```no_run
/// let mut options = plansight::LocateOptions::default();
/// options.tests.path = "tests".into();
/// let location = plansight::locate(&plansight::Sources::find(&["median.c".into()]), options)?;
/// println!("look at line {}", location.statements[0].line);
/// # anyhow::Ok(())
/// ```
pub fn locate(sources: &Sources, options: LocateOptions) -> anyhow::Result<Location> {
    let library = || Ok(plans::Catalogue::load(true, &[])?);
    let depth = location::Depth::Full;
    deep_pool()
        .build()?
        .install(|| location::locate(sources, options, depth, library, &Default::default(), &())?.location())
}

/// Searches for a small patch that passes a program's tests.
///
/// ```no_run
/// let mut options = plansight::RepairOptions::default();
/// options.locate.tests.path = "tests".into();
/// if let Some(patch) = plansight::repair(&plansight::Sources::find(&["median.c".into()]), options)?.patches.first() {
///     patch.edits.iter().for_each(|edit| println!("{}", edit.sentence));
///     patch.apply()?;
/// }
/// # anyhow::Ok(())
/// ```
pub fn repair(sources: &Sources, options: RepairOptions) -> anyhow::Result<Repair> {
    let library = || Ok(plans::Catalogue::load(true, &[])?);
    deep_pool().build()?.install(|| repair::search(sources, options, library, &Default::default(), &())?.repair())
}

/// Finds the other places that need the same fix as a line, or as a change in git.
///
/// ```no_run
/// let of = plansight::SiblingsOf::Line("src/list.c".into(), 88);
/// for sibling in plansight::siblings(&plansight::Sources::find(&["src".into()]), &of)?.siblings {
///     println!("{}:{}", sibling.place.file, sibling.place.line);
/// }
/// # anyhow::Ok(())
/// ```
pub fn siblings(sources: &Sources, of: &SiblingsOf) -> anyhow::Result<SiblingReport> {
    deep_pool().build()?.install(|| Ok(siblings::find(sources, of, Default::default())?.0))
}

/// Passes over syntax trees recurse, so every thread needs a stack for the deepest tree.
fn deep_pool() -> rayon::ThreadPoolBuilder {
    rayon::ThreadPoolBuilder::new().stack_size(plansight_model::syntax::STACK_BYTES)
}
