//! Matches what is done at labels. Which jumps lead to one is too tangled to compare, so what counts is which actions
//! share a label, and which labels fall through to each other.

use plansight_model::normal::{StmtId, StmtKind};
use plansight_model::values::{Action, ActionId, Landing, Seen, Sighting};

use crate::search::Search;

/// The labels of one run lie within this many statements, those of helpers included.
const MAX_LENGTH: usize = 200;

impl<'a> Search<'a> {
    pub fn lands_alike(&self, plan: Landing, code: &Action) -> bool {
        let relation = |a: Landing, b: Landing| (a.label == b.label, a.first == b.first);
        let mut matched = self.actions().filter_map(|it| self.plan.actions[it.0].landing.zip(self.landing_of(it.1)));
        code.landing.is_some_and(|own| matched.all(|it| relation(plan, it.0) == relation(own, it.1)))
            && (self.actions().next().is_some() || self.site.chunk.contains(code.statement))
    }

    fn landing_of(&self, action: ActionId) -> Option<Landing> {
        self.code.actions[action].landing
    }

    /// The first label of the run that has been matched.
    pub fn ladder(&self) -> Option<StmtId> {
        let (_, action) = self.actions().find(|it| self.plan.actions[it.0].landing.is_some())?;
        Some(self.landing_of(action)?.first)
    }

    /// What is seen from a statement on, as far as a run of labels may go.
    pub fn sightings_from(&self, statement: StmtId) -> &'a [Sighting] {
        self.code.sightings_in(statement..statement + MAX_LENGTH)
    }

    /// What is done at each label of the run, and each jump to one with the test and the call that lead to it.
    pub fn ladder_statements(&self) -> Vec<StmtId> {
        let Some(first) = self.ladder() else { return Vec::new() };
        let function = self.source.function;
        let (mut statements, mut labels) = (Vec::new(), vec![first]);
        for sighting in self.sightings_from(function.statements[first].end) {
            if let Seen::Action(id) = sighting.seen
                && let Some(landing) = self.landing_of(id).filter(|it| it.first == first)
            {
                statements.push(sighting.statement);
                labels.push(landing.label);
            }
        }
        labels.dedup();
        for scope in labels {
            let StmtKind::Scope { label, .. } = function.statements[scope].kind else { continue };
            let jumps = |it: &StmtId| matches!(function.statements[*it].kind, StmtKind::Break(to) if to == label);
            for jump in function.subtree(scope).filter(jumps) {
                let test = function.statements[jump].parent.unwrap_or(jump);
                let is_call =
                    |it: &StmtId| matches!(function.statements[*it].kind, StmtKind::Call { result: Some(_), .. });
                let before = (0..test.index()).rev().map(StmtId::new).filter(|&it| !function.contains(it, test));
                statements.extend([jump, test].into_iter().chain(before.take(2).find(is_call)));
            }
        }
        statements
    }
}
