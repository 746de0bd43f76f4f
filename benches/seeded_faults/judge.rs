//! Whether a seeded fault breaks its plan, decided from the original and with no help from `check`.

use std::fmt;
use std::sync::Arc;

use plansight::{Analyser, Finding};
use plansight_analysis::normalise::normalise;
use plansight_interpreter::open::{Ending, Fact, Run};
use plansight_interpreter::subject::Scene;
use plansight_model::normal::{Function, StmtId};
use plansight_model::source::SourceFile;
use plansight_parser::Project;

use crate::seeding::{Site, alone};

/// `recognize` is less sure than this of code that is only an attempt at a plan.
const EXACT: f64 = 0.95;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Same,
    Faults,
    Differs,
    AnotherPlan,
}

impl Verdict {
    pub fn breaks_the_plan(self) -> bool {
        matches!(self, Self::Faults | Self::Differs)
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Same => "no difference seen (not checked)",
            Self::Faults => "faults or does not end",
            Self::Differs => "gives another result",
            Self::AnotherPlan => "is another valid plan",
        })
    }
}

fn normal_form(file: &Arc<SourceFile>, site: &Site) -> Option<Function> {
    let project = Project::new(vec![file.clone()]);
    let definition = project.definitions(0).into_iter().find(|it| it.name == site.function)?;
    Some(normalise(&project.parse(&definition).ok()?))
}

fn scene<'a>(function: &'a Function, file: &SourceFile, site: &Site) -> Option<Scene<'a>> {
    let is_in_plan = |id: &StmtId| site.plan.lines.contains(&file.line(function.statements[*id].span.start));
    let mut inside = function.statements.indices().filter(is_in_plan);
    let first = inside.next()?;
    Scene::covering(function, first, inside.next_back().unwrap_or(first))
}

fn effects(run: &Run) -> Vec<Fact> {
    let mut effects = run.effects();
    effects.sort_by(|a, b| a.name.cmp(&b.name));
    effects
}

pub fn judge(analyser: &Analyser, site: &Site, mutant: &Arc<SourceFile>) -> Verdict {
    let Some((before, after)) = normal_form(&site.file, site).zip(normal_form(mutant, site)) else {
        return Verdict::Same;
    };
    let Some((original, changed)) = scene(&before, &site.file, site).zip(scene(&after, mutant, site)) else {
        return Verdict::Same;
    };
    let changed = changed.with_inputs_of(&original);
    let (mut differs, mut lines_run) = (false, [Vec::new(), Vec::new()]);
    for seed in 0..Run::LARGE_SEEDS {
        let right = Run::new(&original, seed);
        // A negative count is no input that the original is meant for, though it may survive one.
        let is_odd = || right.inputs().iter().any(|it| it.value.starts_with('-') && !it.name.ends_with(']'));
        if right.ending != Ending::Done || right.overflowed || right.stray().is_some() || is_odd() {
            continue;
        }
        let wrong = Run::new(&changed, seed);
        match wrong.ending {
            Ending::Halted(halt) if halt.fault.is_error() => return Verdict::Faults,
            _ if wrong.stray().is_some() => return Verdict::Faults,
            Ending::Done => differs |= effects(&wrong) != effects(&right),
            _ => continue,
        }
        for (lines, (scene, run, file)) in
            lines_run.iter_mut().zip([(&original, &right, &site.file), (&changed, &wrong, mutant)])
        {
            let statements = scene.statements().filter(|&id| run.tally(id).times > 0);
            lines.extend(statements.map(|id| file.line(scene.function.statements[id].span.start)));
            lines.sort_unstable();
            lines.dedup();
        }
    }
    match differs {
        false => Verdict::Same,
        true if lines_run[0].iter().all(|it| lines_run[1].contains(it)) && is_valid(analyser, site, mutant) => {
            Verdict::AnotherPlan
        }
        true => Verdict::Differs,
    }
}

/// The faulty line is exactly some plan that says no less than the original did. The same plan counts too, with other
/// roles or with its holes filled otherwise, unless the fault is in a loop's header: a range that is off is broken.
fn is_valid(analyser: &Analyser, site: &Site, mutant: &Arc<SourceFile>) -> bool {
    let is_general = |name: &str| analyser.plan(name).is_some_and(|it| it.is_general(0));
    let recognition = analyser.recognize(&alone(mutant), Some(&site.function));
    let mut plans = recognition.functions.iter().flat_map(|it| it.telling_plans());
    plans.any(|it| {
        it.confidence >= EXACT.min(site.plan.confidence)
            && it.lines.contains(&site.line())
            && it.lines.len() >= site.plan.lines.len()
            && (is_general(&site.plan.plan) || !is_general(&it.plan))
            && (it.plan != site.plan.plan || !site.is_in_loop_header)
    })
}

/// A finding in the plan's lines that the original does not have.
pub fn finding(analyser: &Analyser, site: &Site, mutant: &Arc<SourceFile>) -> Option<Finding> {
    let in_plan = |file| {
        let findings = analyser.check(&alone(file), Some(&site.function)).findings;
        findings.into_iter().filter(|it| site.plan.lines.contains(&it.line))
    };
    let found: Vec<_> = in_plan(mutant).collect();
    let known: Vec<_> = if found.is_empty() { Vec::new() } else { in_plan(&site.file).map(|it| it.line).collect() };
    found.into_iter().find(|it| !known.contains(&it.line))
}
