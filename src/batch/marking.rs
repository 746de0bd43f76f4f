//! Marks one submission.

use std::collections::BTreeSet;
use std::hash::{Hash, Hasher};
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use anyhow::bail;
use plansight_model::plan::PlanId;
use plansight_model::spectra::Spectra;
use plansight_model::testing::{Obstacle, TestSetup, Toolchain};
use plansight_parser::Project;
use plansight_runner::{Error, Judge, Replacement, Sandbox, read_suite, toolchain_from_environment};
use rustc_hash::FxHasher;

use super::results::{Fault, Marked, Status, SuggestedPatch};
use super::submissions::{Submission, root};
use super::{BatchOptions, Hint, Secret, mistakes};
use crate::location::{self, Depth, LocateOptions};
use crate::plans::Catalogue;
use crate::plans::relations::is_a;
use crate::recognition::{contained, definitions, recognise};
use crate::{FailedTest, Sources, TestCounts, repair};

/// What a submission gets for evidence, and for a patch.
const BUDGET: Duration = Duration::from_secs(1);
const BUDGET_OF_A_PATCH: Duration = Duration::from_secs(5);

pub struct Marker<'a> {
    options: &'a BatchOptions,
    catalogue: &'a Catalogue,
    harness: Sources,
    required: Vec<PlanId>,
    /// Of all that a result depends on, but for the submission.
    hasher: FxHasher,
}

impl<'a> Marker<'a> {
    /// What is wrong with the teacher's own files or machine is an error here, and never a student's result.
    pub fn new(options: &'a BatchOptions, catalogue: &'a Catalogue) -> anyhow::Result<Self> {
        let BatchOptions { locate, required, hint, revealed, .. } = options;
        let (suite, toolchain) = (read_suite(&locate.tests)?, toolchain_from_environment()?);
        Judge::new(&locate.comparison)?;
        try_compiler(locate, &toolchain)?;
        let [harness, reference] = [&locate.harness[..], locate.reference.as_slice()].map(Sources::find);
        if let Some(skipped) = harness.skipped.iter().chain(&reference.skipped).find(|it| it.named) {
            bail!("{skipped}");
        }
        let mut hasher = FxHasher::default();
        let LocateOptions { comparison, limits, budget, .. } = locate;
        let settings = format!("{:?}", (comparison, limits, budget, toolchain, required, hint, revealed, &suite.tests));
        (env!("CARGO_PKG_VERSION"), settings).hash(&mut hasher);
        harness.files.iter().chain(&reference.files).for_each(|file| file.bytes.hash(&mut hasher));
        let fixtures = suite
            .fixtures
            .iter()
            .flat_map(|it| ignore::WalkBuilder::new(it).standard_filters(false).sort_by_file_name(Ord::cmp).build());
        fixtures
            .flatten()
            .filter(|it| it.path().is_file())
            .for_each(|it| std::fs::read(it.path()).ok().hash(&mut hasher));
        catalogue.entries.iter().for_each(|entry| entry.file().source.bytes.hash(&mut hasher));
        let required = required.iter().map(|name| catalogue.plan(name)).collect::<anyhow::Result<_>>()?;
        Ok(Self { options, catalogue, harness, required, hasher })
    }

    /// A result can be used again for as long as this stays the same.
    pub fn key(&self, submission: &Submission, sources: &Sources) -> u64 {
        let mut hasher = self.hasher.clone();
        submission.path.hash(&mut hasher);
        sources.files.iter().for_each(|file| (&file.path, &file.bytes).hash(&mut hasher));
        hasher.finish()
    }

    pub fn mark(&self, submission: &Submission, sources: Sources) -> Marked {
        let mut marked = Marked { name: submission.name.clone(), ..Marked::default() };
        let work = || {
            self.recognise(&sources, &mut marked);
            self.test(submission, sources, &mut marked)
        };
        if let Err(cause) = contained(work).unwrap_or_else(|cause| Err(anyhow::anyhow!(cause))) {
            let cause = cause.to_string();
            let is_of_the_compiler = cause.starts_with(&Error::Compile(String::new()).to_string());
            marked.status = if is_of_the_compiler { Status::NotCompiled } else { Status::NotRun };
            marked.mistake = Some(mistakes::of_error(&cause));
            marked.error = Some(cause);
        }
        marked
    }

    fn recognise(&self, sources: &Sources, marked: &mut Marked) {
        let (project, library) = (Project::new(sources.files.clone()), &self.catalogue.library);
        let all = definitions(&project, sources);
        let recognition = recognise(&project, library, &all, &Vec::from_iter(0..all.len()), Default::default(), || ());
        let found = || recognition.functions.iter().flat_map(|function| &function.plans);
        let names = |plans: &mut dyn Iterator<Item = &crate::FoundPlan>| {
            Vec::from_iter(plans.map(|it| it.plan.to_string()).collect::<BTreeSet<_>>())
        };
        marked.plans = names(&mut found().filter(|it| !it.trivial));
        marked.approach = names(&mut found().filter(|it| !it.trivial && it.parent.is_none()));
        let missing = self.required.iter().filter(|&&plan| !found().any(|it| is_a(library, &it.plan, plan)));
        marked.missing_plans = missing.map(|&plan| library.plans[plan].name.to_string()).collect();
    }

    fn test(&self, submission: &Submission, mut sources: Sources, marked: &mut Marked) -> anyhow::Result<()> {
        let BatchOptions { locate, hint, revealed, .. } = self.options;
        if let Some(skipped) = sources.skipped.iter().find(|it| it.named) {
            bail!("{skipped}");
        }
        // A student's copy of one of the teacher's files gives way to it.
        let is_teachers =
            |path: &std::path::Path| self.harness.files.iter().any(|it| it.path.file_name() == path.file_name());
        sources.files.retain(|file| file.path == submission.path || !is_teachers(&file.path));
        sources.files.extend(self.harness.files.iter().cloned());
        let options = LocateOptions {
            within: Some(root(&submission.path)),
            budget: locate.budget.or(Some(BUDGET)),
            ..locate.clone()
        };
        let is_halted = AtomicBool::new(false);
        let located = location::locate(&sources, options, Depth::Full, || Ok(self.catalogue), &is_halted, &())?;
        let board = &located.board;
        let Some((_, spectra)) = board.first::<Spectra>() else {
            bail!("{}", board.first::<Obstacle>().map_or("it could not be read", |(_, it)| &it.0));
        };
        marked.tests = TestCounts { passed: spectra.passed(), failed: spectra.failed() };
        marked.failures = FailedTest::all(board, spectra);
        marked.status = if spectra.failed() == 0 { Status::Passed } else { Status::Failed };
        if spectra.failed() == 0 {
            return Ok(());
        }
        marked.fault = located.location().ok().and_then(Fault::of);
        marked.mistake = Some(mistakes::of_failures(board, spectra));
        if *hint == Hint::Patch && marked.fault.is_some() {
            let wanted =
                plansight_repair::Wanted { alternatives: 0, may_borrow: revealed.contains(&Secret::Reference) };
            let searched = repair::go_on(located, wanted, locate.budget.or(Some(BUDGET_OF_A_PATCH)), &is_halted, &());
            marked.patch =
                searched.repair().ok().and_then(|it| it.patches.into_iter().next()).map(SuggestedPatch::from);
        }
        Ok(())
    }
}

/// A compiler that lacks its headers or its linker would turn every submission down.
fn try_compiler(locate: &LocateOptions, toolchain: &Toolchain) -> anyhow::Result<()> {
    let file = Replacement { path: "trial.c".as_ref(), text: b"#include <stdio.h>\n" };
    let (tests, comparison, toolchain) = (locate.tests.clone(), locate.comparison.clone(), toolchain.clone());
    let setup = TestSetup { compiled: vec![file.path.into()], toolchain, tests, comparison, limits: locate.limits };
    match Sandbox::new(&setup)?.build_edited(&[file], 0) {
        // One that works misses `main`, or what the teacher's libraries call.
        Err(Error::Compile(said)) if said.contains("main") || said.contains("undefined") => Ok(()),
        Err(Error::Compile(said)) => {
            bail!("the C compiler can build no program; check $CC, $CFLAGS and $LDLIBS:\n{said}")
        }
        built => Ok(built.map(drop)?),
    }
}
