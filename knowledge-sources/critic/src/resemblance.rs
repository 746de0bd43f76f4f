//! Near misses that have no symptom: the code runs well, and gives the wrong answer.

use std::cell::RefCell;

use plansight_interpreter::oracle::{Match, Oracle, Stage};
use plansight_interpreter::subject::{Region, Subject, Surroundings};
use plansight_model::near_miss::{NearMiss, Witness};
use plansight_model::normal::{Function, StmtId};
use plansight_model::plan::FormId;
use plansight_model::recognition::{Instance, NoPlanFits};
use plansight_model::source::Span;

use crate::cure::{Case, Cure, Piece};
use crate::edits::Manner;
use crate::standing::{Found, Tier};
use crate::version::{hull, is_loop};
use crate::witness;

thread_local! {
    static STAGE: RefCell<Stage> = RefCell::default();
}

/// The outermost loop in a span with the code around it, or with no loop the whole function.
fn subjects(function: &Function, span: Span) -> impl Iterator<Item = Subject<'_>> {
    let is_wanted = |&id: &StmtId| is_loop(function, id) && span.contains(function.statements[id].span);
    let mut regions = match function.statements.indices().find(is_wanted) {
        Some(id) => vec![Region::wide(function, id), Region::tight(function, id)],
        None => vec![Region::whole(function)],
    };
    regions.dedup();
    let surroundings = Surroundings::new(function);
    regions.into_iter().filter_map(move |region| surroundings.subject(region))
}

fn search(oracle: &Oracle, subject: &Subject) -> Option<Match> {
    STAGE.with_borrow_mut(|stage| oracle.search(subject, stage))
}

impl Case<'_, '_> {
    pub(crate) fn resemblance(&self, piece: &Piece) -> Option<NearMiss> {
        self.known_bug(piece).or_else(|| self.distinctive(piece))
    }

    fn here(&self, piece: &Piece) -> impl Iterator<Item = &Found> + Clone {
        let span = piece.span;
        self.found
            .iter()
            .filter(move |it| it.loops.first().map_or(span.contains(it.extent), |&header| span.contains(header)))
    }

    /// The runnable forms that the piece is like, and is not known to be.
    fn near(&self, piece: &Piece) -> Vec<FormId> {
        let range = piece.scene.range();
        let failures = self
            .board
            .all::<NoPlanFits>()
            .filter(|(_, it)| self.board[it.chunk].roots.iter().any(|root| range.contains(root)));
        let attempts = self.here(piece).filter(|it| !it.standing.is_exact).map(|it| it.instance.form);
        let mut forms: Vec<_> = failures.flat_map(|(_, it)| &it.nearest).map(|it| it.form).chain(attempts).collect();
        forms.sort_unstable();
        forms.dedup();
        let is_settled = |it: &Found| {
            it.standing.is_exact && (it.standing.tier == Tier::Particular || self.is_distinctive(it.instance.form))
        };
        forms.retain(|form| !self.here(piece).any(|it| it.instance.form.plan == form.plan && is_settled(it)));
        forms
    }

    fn is_distinctive(&self, form: FormId) -> bool {
        self.critic.plans[form.plan].header.distinctive
    }

    /// The code is an attempt at a plan, and the edit that mends one of the plan's bugs makes it exact.
    fn known_bug(&self, piece: &Piece) -> Option<NearMiss> {
        let plans = self.here(piece).filter(|it| !it.standing.is_exact).map(|it| it.instance.form.plan);
        let lessons: Vec<_> = plans.flat_map(|plan| self.critic.lessons(plan)).filter(|it| it.is_silent()).collect();
        let edits = if lessons.is_empty() { Vec::new() } else { self.edits(piece, None) };
        edits.iter().filter(|edit| lessons.iter().any(|it| it.fits(edit, None)) && self.spend(1)).find_map(|edit| {
            let draft = edit.apply(self.version.parsed);
            self.symptoms_left(piece, &draft, None)?;
            let cure = self.as_plan(piece, edit, draft, None)?;
            let witness = self.drawn_witness(piece, &cure, false)?;
            Some(self.near_miss(cure, String::new(), witness))
        })
    }

    /// One edit makes the code do what next to no code does by chance, such as to sort.
    fn distinctive(&self, piece: &Piece) -> Option<NearMiss> {
        let mut forms = self.near(piece);
        forms.retain(|&form| self.is_distinctive(form));
        if forms.is_empty()
            || self.here(piece).any(|it| {
                it.standing.is_exact && self.is_distinctive(it.instance.form) && it.extent.contains(piece.span)
            })
        {
            return None;
        }
        let written: Vec<_> = subjects(self.version.function, piece.span).collect();
        let mut oracles: Vec<_> =
            forms.into_iter().filter_map(|form| Some((form, self.critic.oracle(form)?))).collect();
        oracles.retain(|(_, oracle)| written.iter().any(|it| oracle.may_fit(it)));
        let is_right = |(_, oracle): &(FormId, &Oracle)| {
            written.iter().any(|it| search(oracle, it).is_some_and(|it| it.failed_edges == 0))
        };
        if oracles.is_empty() || oracles.iter().any(is_right) {
            return None;
        }
        let edits = self.edits(piece, None);
        let edits = edits
            .iter()
            .filter(|it| !matches!(it.manner, Manner::Fraction | Manner::FirstElement | Manner::Initialise));
        edits.take_while(|_| self.spend(oracles.len())).find_map(|edit| {
            let draft = edit.apply(self.version.parsed);
            let (form, statements, roles, witness) =
                subjects(&draft.function, piece.span).take(1).find_map(|edited| {
                    oracles.iter().find_map(|&(form, oracle)| {
                        let found = search(oracle, &edited).filter(|it| it.failed_edges == 0)?;
                        let roles = oracle.roles(&edited, &found, self.version.file);
                        let example = STAGE
                            .with_borrow_mut(|stage| oracle.counterexample(&written[0], &edited, &found, stage))?;
                        let witness = witness::generated(self.version, example, &roles);
                        Some((form, found.statements, roles, witness))
                    })
                })?;
            self.symptoms_left(piece, &draft, None)?;
            let plan = &self.critic.plans[form.plan];
            let lesson = self.critic.lessons(form.plan).iter().find(|it| it.fits(edit, None));
            Some(NearMiss {
                form,
                name: plan.name.clone(),
                roles,
                extent: hull(&draft.function, statements)?,
                at: edit.at,
                message: lesson.map_or("It does not give what the plan gives.", |it| &plan.bugs[it.bug].comment).into(),
                difference: edit.difference(self.version),
                witness,
                edit: edit.patches.clone(),
            })
        })
    }

    /// An input of the plan's own, for a plan whose inputs cannot be just any: a search needs a sorted array.
    pub(crate) fn generated_witness(&self, cure: &Cure) -> Option<Witness> {
        let Instance { form, .. } = cure.plan.instance;
        let requires = &self.critic.plans[form.plan].header.requires;
        let oracle = self.critic.oracle(form).filter(|_| requires.iter().any(|it| it.contains('(')))?;
        let (written, edited) =
            (subjects(self.version.function, cure.plan.extent), subjects(&cure.draft.function, cure.plan.extent));
        written.zip(edited).find_map(|(written, edited)| {
            let found = search(oracle, &edited).filter(|it| it.failed_edges == 0)?;
            let example = STAGE.with_borrow_mut(|stage| oracle.counterexample(&written, &edited, &found, stage))?;
            Some(witness::generated(self.version, example, &oracle.roles(&edited, &found, self.version.file)))
        })
    }
}
