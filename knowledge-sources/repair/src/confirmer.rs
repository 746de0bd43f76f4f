//! Builds a finished draft as its user would, and runs all the tests. Only what passes them is a patch.

use plansight_blackboard::{Bid, Board, Fact, Kind, KnowledgeSource, News, Posts};
use plansight_evidence::{Rig, Tested};
use plansight_model::spectra::Caveat;
use plansight_model::testing::{Suite, TestSetup};
use plansight_runner::{Judge, NEVER, Replacement, Result, Sandbox, Setting};

use crate::draft::Draft;
use crate::patch::Patch;
use crate::spreader::Finished;
use crate::trying::assessor::Assessment;
use crate::trying::stage::Stage;

const SANITIZERS: [&str; 2] = ["-fsanitize=address,undefined", "-fsanitize-undefined-trap-on-error"];
const ZEROED: &str = "-ftrivial-auto-var-init=zero";
/// How many of the tests that failed run with other flags, and likewise of those that passed.
const SAMPLED: usize = 6;

/// A draft passed only with probes in it, or by luck.
struct Refuted(String);

pub struct Confirmer;

impl KnowledgeSource for Confirmer {
    fn name(&self) -> &'static str {
        "confirmer"
    }

    fn wakes_on(&self) -> Vec<Kind> {
        vec![Kind::of::<Finished>()]
    }

    fn bid(&self, _: &Board, news: News) -> Option<Bid> {
        Bid::each(news.count::<Finished>(), 1.0, 1)
    }

    fn run(&self, board: &Board, news: News, posts: &mut Posts) {
        let Some((_, stage)) = board.first::<Stage>() else { return };
        for (id, &Finished(assessment)) in news.of::<Finished>() {
            let draft = &board[board[assessment].draft];
            let passes_with = |flags| passes_with(board, stage, draft, flags);
            let ((passes, with_zeros), is_clean) = rayon::join(
                || rayon::join(|| passes(board, stage, draft), || passes_with(&[ZEROED])),
                || passes_with(&SANITIZERS),
            );
            match passes {
                // What a variable holds at first is the same in each of these runs, but not in its user's.
                Ok(true) if with_zeros == Some(false) => {
                    posts.post(Refuted("a test passes only by what it finds in unset memory".into()), &[id.any()]);
                }
                Ok(true) => _ = posts.post(Patch::new(board, stage, draft, is_clean), &[id.any()]),
                Ok(false) => _ = posts.post(Refuted("a test fails".into()), &[id.any()]),
                Err(error) if error.is_of_the_machine() => {
                    posts.post(Caveat(format!("a patch could not be confirmed: {error}")), &[id.any()]);
                }
                Err(error) => _ = posts.post(Refuted(error.to_string()), &[id.any()]),
            }
        }
    }
}

fn passes(board: &Board, stage: &Stage, draft: &Draft) -> Result<bool> {
    let files: Vec<_> = draft.files.iter().map(|it| Replacement { path: &it.path, text: &it.bytes }).collect();
    let suite: &Suite = &board[stage.suite];
    let Some((_, setup)) = board.first::<TestSetup>() else {
        let changed: Vec<_> = draft.changed().map(|(file, _)| files[file]).collect();
        return board.first::<Tested>().map_or(Ok(false), |(_, it)| it.passes_plainly(&changed, suite));
    };
    let (sandbox, judge) = (Sandbox::new(setup)?, Judge::new(&setup.comparison)?);
    let passed = sandbox.each(&sandbox.build_edited(&files, 0)?, suite, &suite.tests, |worker, test| {
        Ok(judge.failure(test, &worker.run(test, 0)?).is_none())
    })?;
    Ok(!passed.contains(&false))
}

/// `None` for a project, or where the compiler does not have the flags.
fn passes_with(board: &Board, stage: &Stage, draft: &Draft, flags: &[&str]) -> Option<bool> {
    let rig = Rig::with_flags(board, flags).ok()?.filter(|it| !it.is_project())?;
    let build = rig
        .build(draft.units(board, stage)?.into_iter().map(|it| (it, Vec::new())).collect(), |_| true, 0, NEVER)
        .ok()?;
    let Assessment { failing, passing, .. } = board.first::<Assessment>()?.1;
    let tests: Vec<_> = [failing, passing].into_iter().flat_map(|it| it.iter().take(SAMPLED)).collect();
    let passes = rig.each(&build, &board[stage.suite], &tests, |runner, &&test| {
        Ok(runner.run(test, 0, Setting::default())?.distance == 0)
    });
    Some(!passes.ok()?.contains(&false))
}

impl Fact for Refuted {
    fn describe(&self, _: &Board) -> String {
        format!("in a plain build of that draft, {}", self.0.lines().next().unwrap_or_default())
    }
}
