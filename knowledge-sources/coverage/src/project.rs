//! From a project to its spectra.

use std::collections::BTreeSet;
use std::path::Path;
use std::time::{Duration, Instant};

use fixedbitset::FixedBitSet;
use plansight_evidence::{Costs, Probe, TestedProject, Trails, quick_to_build};
use plansight_model::spectra::{Spectrum, StatementId};
use plansight_model::syntax::Unit;
use plansight_model::testing::{Suite, Test};
use plansight_rewrite::Event;
use plansight_runner::{Setting, record};
use plansight_workshop::{Error, Job, Outcome, ProjectSetup, Result, Text, Verdict, Workshop, is_source};
use rustc_hash::FxHashMap;

use crate::measure::Measurement;
use crate::probes::{self, Probed};
use crate::test_functions::Reach;
use crate::{Progress, declarations, test_code, trails};

/// How often a job that fails is run again.
const RERUNS: usize = 2;
/// How many failing tests get a trail.
const FOLLOWED: usize = 20;
/// How many tests a caveat names.
const NAMED: usize = 5;
/// The steps and time that a job that never ends is taken to need.
const IF_ENDLESS: (u64, Duration) = (2_000_000, Duration::from_millis(50));

/// `units` are all of the project's C files. The probes are of those that are ranked, whose places come with them.
pub fn measure(
    setup: &ProjectSetup,
    units: &[&Unit],
    progress: &dyn Progress,
) -> Result<(Measurement, Vec<usize>, TestedProject, Trails)> {
    let (start, mut workshop, role) = (Instant::now(), Workshop::open(setup)?, setup.roles()?);
    let places: Vec<_> = (0..units.len()).filter(|&it| role(&units[it].file.path).0).collect();
    let ranked: Vec<_> = places.iter().map(|&place| units[place]).collect();
    let test_units: Vec<_> = units.iter().copied().filter(|unit| role(&unit.file.path).1).collect();
    let is_test_source = |path: &Path| role(path).1 && is_source(path);
    let reach = Reach::new(&ranked, &test_units);
    let (mut test_code, laps) = test_code::marked(&mut workshop, setup, &reach, &test_units, is_test_source);

    let (mut statement_of, mut caveats) = (FxHashMap::default(), Vec::new());
    let build = |probes: &[Vec<Probe>], _| {
        statement_of.clear();
        let files = ranked.iter().zip(with_runs(&ranked, probes.to_vec()));
        let mut texts: Vec<_> =
            files.filter_map(|(unit, it)| probed(&workshop, unit, &it, &mut statement_of)).collect();
        loop {
            let ranked = texts.len();
            texts.append(&mut test_code);
            let built = workshop.lay_out(&texts).and_then(|()| workshop.build_and_test());
            test_code = texts.split_off(ranked);
            let Err(Error::Runner(plansight_runner::Error::Compile(messages))) = &built else { return Ok(built?) };
            let is_blamed = |text: &mut Text| {
                messages.lines().any(|it| it.starts_with(&format!("{}:", text.path.display())) && it.contains("error"))
            };
            let before = caveats.len();
            caveats.extend(test_code.extract_if(.., is_blamed).map(|text| {
                format!(
                    "{}: its tests are not told apart, as it does not compile with marks in them",
                    text.path.display()
                )
            }));
            if caveats.len() == before {
                return Ok(built?);
            }
        }
    };
    let Probed { built: failure, mut statements, probes, caveats: unprobed } =
        probes::build(&ranked, &vec![false; ranked.len()], build, || true).map_err(|error| match error {
            plansight_runner::Error::Edited(messages) => plansight_runner::Error::Compile(messages),
            other => other,
        })?;
    caveats.extend(unprobed);
    let built = start.elapsed();

    let mut runs = run_all(&workshop, setup, failure.is_none(), progress)?;
    // Some harnesses only print their failures.
    if runs.iter().all(|(_, outcome)| !outcome.fails()) && workshop.suspect_output() {
        let mut doubted: Vec<_> = runs.iter_mut().filter(|(_, outcome)| outcome.sounds_failed).collect();
        let again = run(&workshop, setup, doubted.iter().map(|(job, _)| job.clone()).collect(), progress)?;
        doubted.iter_mut().zip(again).for_each(|(first, second)| **first = second);
    }
    // One that crashes may also end with status 0 after a failure, once an edit has taken the crash away.
    if runs.iter().all(|(_, outcome)| outcome.fails() || !outcome.sounds_failed) {
        workshop.suspect_output();
    }
    let wholes = || runs.iter().filter_map(|(_, outcome)| outcome.whole.as_ref());
    if let Some(error) = failure.filter(|_| wholes().all(|job| job.failure.is_none() || job.counts().next().is_none()))
    {
        return Err(error);
    }
    let pace = workshop.pace(built, runs.iter().map(|(_, outcome)| outcome));
    let reruns = rerun(&workshop, setup, &runs)?;
    let flaky = flaky(&runs, &reruns);
    if !flaky.is_empty() {
        let more = if flaky.len() > NAMED { format!(" and {} more", flaky.len() - NAMED) } else { String::new() };
        caveats.push(format!(
            "these tests fail on some runs only, and are set aside: {}{more}",
            flaky[..flaky.len().min(NAMED)].join(", ")
        ));
    }
    caveats.extend(runs.iter().filter(|(_, outcome)| outcome.fails()).find_map(|(job, outcome)| {
        Some(format!(
            "{} may fail only because it is not allowed to {}; see --unconfined",
            job.name,
            outcome.refused.as_ref()?
        ))
    }));

    let is_chosen = setup.choice()?;
    let tests =
        runs.iter().enumerate().flat_map(|(job, (_, outcome))| outcome.tests().iter().map(move |test| (job, test)));
    let failing = tests.clone().filter(|(_, test)| test.failure.is_some()).map(|(_, test)| test.name.clone()).collect();
    let tests: Vec<_> =
        tests.filter(|(_, test)| is_chosen(&test.name) && flaky.binary_search(&test.name).is_err()).collect();
    if tests.is_empty() {
        return Err(Error::NoTests);
    }
    let spectrum = |&(_, test): &(usize, &Verdict)| {
        let mut covered = FixedBitSet::with_capacity(statements.len());
        covered.extend(test.counts().filter_map(|[counter, _]| statement_of.get(&counter)).map(|it| it.index()));
        Spectrum { failure: test.failure.clone(), output: test.message.clone(), covered }
    };
    let mut spectra: Vec<_> = tests.iter().map(spectrum).collect();
    declarations::add(&ranked, &mut statements, &mut spectra);
    let failed: Vec<_> = tests.iter().enumerate().filter(|(_, (_, test))| test.failure.is_some()).collect();
    let trails = failed.iter().step_by(failed.len().div_ceil(FOLLOWED).max(1)).map(|&(place, &(job, test))| {
        let closer = reruns.iter().filter(|(again, _)| *again == job).find_map(|(_, it)| it.test(&test.name));
        trails::of(place, closer.unwrap_or(test), &statement_of, &laps)
    });
    let trails = Trails(trails.collect());

    let jobs = runs.iter().map(|(job, outcome)| {
        let (steps, time) = if outcome.ends() { (outcome.steps, outcome.time) } else { IF_ENDLESS };
        (job.clone(), steps, time)
    });
    let jobs: Vec<_> = jobs.collect();
    // The tests of a job share one run of it.
    let mut alike: FxHashMap<_, u64> = FxHashMap::default();
    tests.iter().for_each(|(job, test)| *alike.entry((job, test.failure.is_some())).or_default() += 1);
    let overheads =
        tests.iter().map(|(job, test)| jobs[*job].2.as_micros() as u64 / alike[&(job, test.failure.is_some())]);
    let costs = Costs { steps: vec![0; tests.len()], overheads: overheads.collect() };
    let suite = Suite {
        tests: tests.iter().map(|(_, it)| Test { name: it.name.clone(), ..Test::default() }).collect(),
        fixtures: Vec::new(),
    };
    let job_of = tests.iter().map(|&(job, _)| job).collect();
    let tested = TestedProject { workshop, jobs, job_of, failing, pace, is_confined: !setup.unconfined };
    tested.hurry();
    Ok((
        Measurement {
            suite,
            statements,
            runs: spectra,
            rerun: Some((with_runs(&ranked, probes), costs)),
            warnings: Vec::new(),
            caveats,
        },
        places,
        tested,
        trails,
    ))
}

fn with_runs(units: &[&Unit], mut probes: Vec<Vec<Probe>>) -> Vec<Vec<Probe>> {
    for (unit, probes) in units.iter().zip(&mut probes) {
        for probe in probes {
            probe.begins_run = probe.site.event == Event::Entry && unit.functions[probe.function].name == "main";
        }
    }
    probes
}

/// A file with its probes, if it has any. Adds the statement that each of its counters stands for.
fn probed(
    workshop: &Workshop,
    unit @ Unit { file, .. }: &Unit,
    probes: &[Probe],
    statement_of: &mut FxHashMap<u32, StatementId>,
) -> Option<Text> {
    let counted = probes.iter().filter_map(|probe| probe.statement);
    let first = counted.clone().next()?.index();
    let base = workshop.first_counter(&file.path, counted.clone().count());
    let counter = |statement: StatementId| base + statement.index() - first;
    statement_of.extend(counted.map(|statement| (counter(statement) as u32, statement)));
    let edits = probes.iter().filter_map(|probe| probe.with(probe.statement.map(|it| record::stamp(counter(it)))));
    Some(Text {
        path: file.path.clone(),
        bytes: quick_to_build(unit, edits.collect()),
        is_test_code: false,
        has_watches: false,
    })
}

fn run(
    workshop: &Workshop,
    setup: &ProjectSetup,
    jobs: Vec<Job>,
    progress: &dyn Progress,
) -> Result<Vec<(Job, Outcome)>> {
    progress.begin(jobs.len());
    let outcomes = workshop.each(
        &jobs,
        |bench| bench,
        |bench, job| {
            bench
                .run(job, (setup.steps, setup.time), workshop.counters(), &Setting::default())
                .inspect(|_| progress.finish_one())
        },
    );
    Ok(jobs.into_iter().zip(outcomes?).collect())
}

/// `has_passed` says whether the project's own command did, if its build ran one.
fn run_all(
    workshop: &Workshop,
    setup: &ProjectSetup,
    has_passed: bool,
    progress: &dyn Progress,
) -> Result<Vec<(Job, Outcome)>> {
    let runs = run(workshop, setup, workshop.jobs()?, progress);
    let Some(others) = workshop.other_jobs() else { return runs };
    // The processes of a command stand for it only if they agree with it. It may expect one to fail, or judge its
    // output.
    let mut runs = runs.unwrap_or_default();
    let has_passed = has_passed && (setup.failure.is_none() || runs.iter().all(|(_, outcome)| !outcome.fails()));
    runs.retain(|(_, outcome)| !has_passed || !outcome.fails());
    if runs.iter().any(|(_, outcome)| outcome.fails() != has_passed) {
        Ok(runs)
    } else {
        run(workshop, setup, others, progress)
    }
}

/// Runs the failing jobs again, statement by statement. Each outcome comes with the place of its job.
fn rerun(workshop: &Workshop, setup: &ProjectSetup, runs: &[(Job, Outcome)]) -> Result<Vec<(usize, Outcome)>> {
    let failing = (0..runs.len()).filter(|&job| runs[job].1.fails() && runs[job].1.ends());
    let setting = Setting { logs_laps: true, ..Setting::default() };
    workshop.each(
        &failing.flat_map(|job| [job; RERUNS]).collect::<Vec<_>>(),
        |bench| bench,
        |bench, &job| Ok((job, bench.run(&runs[job].0, (setup.steps, setup.time), workshop.counters(), &setting)?)),
    )
}

/// The tests that go otherwise when they are run again, in order.
fn flaky(runs: &[(Job, Outcome)], reruns: &[(usize, Outcome)]) -> Vec<String> {
    let changed = reruns.iter().flat_map(|(job, again)| {
        let differs =
            |test: &&Verdict| again.test(&test.name).is_some_and(|it| it.failure.is_some() != test.failure.is_some());
        runs[*job].1.tests().iter().filter(differs).map(|test| test.name.clone())
    });
    changed.collect::<BTreeSet<_>>().into_iter().collect()
}
