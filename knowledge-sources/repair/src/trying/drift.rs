//! How much of a program's other behaviour a cure changes.
//!
//! A program that passes a test is probably right for that input with its numbers stretched, as long as they keep their
//! order and signs. A cure that leans on a particular number is not.

use plansight_evidence::{Build, Runner};
use plansight_model::testing::{Ending, Suite, Test};
use plansight_runner::{Result, Setting};

use super::stage::Stage;

/// How many passing tests are stretched, and by what each of their numbers is multiplied.
const STRETCHED: usize = 8;
const FACTORS: [u32; 2] = [2, 7];
/// Larger numbers are left, so that none overflows.
const MAX_DIGITS: usize = 6;

/// For each switch of a build, the share of such inputs on which it prints otherwise than the draft does.
pub fn drifts(
    stage: &Stage,
    build: &Build,
    (suite, passing): (&Suite, &[usize]),
    switches: &[u32],
) -> Result<Vec<f32>> {
    let stretch = |&test: &usize| {
        let Test { input, arguments, .. } = &suite.tests[test];
        let variant = move |factor| Test {
            input: stretched(input, factor),
            arguments: arguments.iter().map(|it| stretched(it, factor)).collect(),
            ..Test::default()
        };
        let differing =
            FACTORS.map(variant).into_iter().filter(move |it| it.input != *input || it.arguments != *arguments);
        differing.map(move |it| (it, stage.allowances[test].0))
    };
    let (tests, fuels): (Vec<_>, Vec<_>) = passing.iter().take(STRETCHED).flat_map(stretch).unzip();
    if tests.is_empty() || switches.len() < 2 {
        return Ok(vec![0.0; switches.len()]);
    }
    let variants = Suite { tests, fixtures: suite.fixtures.clone() };
    let compare = |runner: &mut Runner, &test: &usize| {
        let mut output = |switch| {
            let run = runner.run(test, fuels[test], Setting { switch, ignores_counts: true, ..Setting::default() })?;
            Result::Ok(matches!(run.ending, Some(Ending::Exited(_))).then(|| run.output.to_vec()))
        };
        let (Some(usual), Some(judge)) = (output(0)?, &stage.judge) else { return Ok(vec![false; switches.len()]) };
        switches.iter().map(|&switch| Ok(output(switch)?.is_none_or(|it| judge.distance(&usual, &it) > 0))).collect()
    };
    let differences: Vec<Vec<bool>> = stage.rig.each(build, &variants, &Vec::from_iter(0..fuels.len()), compare)?;
    let share = |switch: usize| differences.iter().filter(|it| it[switch]).count() as f32 / differences.len() as f32;
    Ok((0..switches.len()).map(share).collect())
}

/// Those that stand alone, with no letter or point before them.
fn stretched(text: &[u8], factor: u32) -> Vec<u8> {
    let words = text.chunk_by(|a, b| [a, b].iter().all(|it| it.is_ascii_alphanumeric() || **it == b'.'));
    let stretch = |word: &[u8]| {
        let number: Option<u32> =
            str::from_utf8(word).ok().filter(|it| it.len() <= MAX_DIGITS).and_then(|it| it.parse().ok());
        number.map_or(word.to_vec(), |it| (it * factor).to_string().into())
    };
    words.flat_map(stretch).collect()
}
