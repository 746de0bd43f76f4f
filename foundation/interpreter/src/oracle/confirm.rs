//! The checks that are worth making only once the results agree on every usual case.

use plansight_model::normal::StmtId;

use super::binding::{Binding, Source};
use super::readings::Reading;
use super::roles::Part;
use super::stage::{Setting, Stage};
use super::trace::Course;
use super::trial::Trial;
use super::{Match, Oracle};
use crate::subject::Traits;

impl Oracle<'_> {
    pub(super) fn confirm(&self, trial: Trial) -> Option<Match> {
        let Trial { setting, stage, readings } = trial;
        let subject = setting.subject;
        let changes_memory = self.form.traits.intersects(Traits::STORES | Traits::RELINKS);
        let is_computed = |reading: &&Reading| subject.slice(&[reading.output], changes_memory).is_some();
        let first = |result| readings.iter().filter(|reading| reading.result == result).find(is_computed).cloned();
        let readings: Vec<_> = (0..self.cases().outputs.len()).map(first).collect::<Option<_>>()?;
        let outputs: Vec<_> = readings.iter().map(|reading| reading.output).collect();
        let statements = subject.slice(&outputs, changes_memory)?;
        if self.header.alone && !subject.does_only(&statements) || !self.takes_the_same_course(setting, stage) {
            return None;
        }
        let binding = setting.binding.clone();
        let mut found = Match { statements, agreed: 0, failed_edges: 0, binding, readings, idle: Vec::new() };
        if !self.is_shown_in_full(&mut found, setting, stage) {
            return None;
        }
        found.idle = self.idle_sizes(setting, stage);
        Some(found)
    }

    fn takes_the_same_course(&self, setting: Setting, stage: &mut Stage) -> bool {
        self.header.trace.is_none_or(|trace| {
            let pairs = self.cases().usual().iter().filter_map(|case| {
                let wanted = case.course.as_ref()?;
                Some((Course::of(trace, stage, setting, &case.input, case.fuel())?, wanted))
            });
            Course::agree(trace, &pairs.collect::<Vec<_>>())
        })
    }

    /// Runs every case, edges included, and says whether they showed enough of both the form and the code.
    fn is_shown_in_full(&self, found: &mut Match, setting: Setting, stage: &mut Stage) -> bool {
        let (cases, subject) = (self.cases(), setting.subject);
        stage.machine.outcomes.resize(subject.program.nodes.len(), 0);
        let mut shown = Vec::new();
        for case in &cases.cases {
            let outcome = Trial { setting, stage, readings: &mut found.readings.clone() }.case(case, case.fuel());
            found.agreed += u32::from(outcome == Ok(true));
            found.failed_edges += u32::from(outcome.is_err());
            if outcome.unwrap_or(case.input.is_edge) {
                shown.push(case);
            }
        }
        // A test that always went one way guards behaviour that no input has shown.
        let outcomes = std::mem::take(&mut stage.machine.outcomes);
        let matters = |id: StmtId| subject.region.is_core(id) && found.statements.binary_search(&id).is_ok();
        let tests = subject.program.tests.iter().filter(|(_, id)| matters(*id));
        let one_sided = tests.clone().filter(|(test, _)| outcomes[*test as usize] != 0b11).count();
        let allowed = if self.header.distinctive { tests.count() / 2 + 1 } else { 0 };
        one_sided <= allowed && cases.show_enough(shown.into_iter())
    }

    /// The slots that were given a size and do as well without it. A size can go to any number of slots.
    fn idle_sizes(&self, setting: Setting, stage: &mut Stage) -> Vec<usize> {
        let sources = &setting.binding.sources;
        let is_idle = |&slot: &usize| {
            matches!(sources[slot], Source::Scalar(role, _) if self.interface.roles[role].part == Part::Size) && {
                let mut binding = Binding::clone(setting.binding);
                binding.sources[slot] = Source::Noise;
                let setting = Setting { binding: &binding, ..setting };
                Trial { setting, stage, readings: &mut Vec::new() }.usual(self.cases()) == Ok(true)
            }
        };
        (0..sources.len()).filter(is_idle).collect()
    }
}
