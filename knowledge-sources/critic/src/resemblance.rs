//! Near misses that have no symptom: the code runs well, and gives the wrong answer. Something else must then say
//! which plan it is meant to be.

use plansight_interpreter::oracle::Stage;
use plansight_model::near_miss::NearMiss;
use plansight_model::normal::{Function, StmtId, StmtKind};
use plansight_model::plan::{Form, Plan, PlanId};
use plansight_model::recognition::{NoPlanFits, Proof};
use plansight_model::words::{says, words};

use crate::case::{Case, Piece};
use crate::edits::{Edit, Manner, Place};
use crate::lessons::Lesson;
use crate::standing::{Found, Tier};
use crate::version::hull;
use crate::witness;

/// Retrieval finds code this close to a plan with nested loops, or with so many statements, only if it is very like it.
const VERY_CLOSE: f32 = 0.85;
const LARGE_FORM: usize = 18;
/// `max` and `fib` are the shortest that a plan's name is cut to.
const SHORTEST_NAME: usize = 3;

/// How sure it is that code is meant to be a plan.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Intent {
    /// Enough to report one of the plan's bugs.
    Hinted,
    /// Enough to report whatever one edit mends.
    Clear,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Meant {
    plan: PlanId,
    intent: Intent,
    /// The code has the plan's structure.
    is_attempt: bool,
}

impl Case<'_, '_> {
    /// The plan's own inputs are the judge: the code must fail on them as it is, and pass once it is edited.
    pub(crate) fn resemblance(&self, piece: &Piece) -> Option<NearMiss> {
        let mut meant = self.meant(piece);
        meant.retain(|it| it.intent == Intent::Clear || self.critic.lessons(it.plan).iter().any(Lesson::is_silent));
        if meant.is_empty() {
            return None;
        }
        let written: Vec<_> = witness::subjects(self.version.function, piece.span).collect();
        let mut stage = Stage::default();
        let oracles = |plan| self.critic.oracles(plan);
        meant.retain(|it| oracles(it.plan).any(|(_, oracle)| written.iter().any(|it| oracle.may_fit(it))));
        let all = meant
            .iter()
            .flat_map(|it| oracles(it.plan))
            .flat_map(|(_, oracle)| written.iter().map(move |it| (oracle, it)));
        let fewest_failures =
            all.filter_map(|(oracle, subject)| Some(oracle.search(subject, &mut stage)?.failed_edges)).min();
        if meant.is_empty() || fewest_failures == Some(0) {
            return None;
        }

        let lesson = |plan: PlanId, edit: &Edit| self.critic.lessons(plan).iter().find(|it| it.fits(edit, None));
        let allows = |it: &Meant, edit: &Edit| {
            let plan = &self.critic.plans[it.plan];
            // The plan's inputs may not suit the code's idea of order, or of a value that stands for none.
            let is_plausible = match edit.manner {
                Manner::Fraction | Manner::FirstElement => false,
                Manner::Comparison => !it.is_attempt && edit.place != Place::Test,
                Manner::Strictness(_) => edit.place != Place::Test,
                Manner::Shift(_) => edit.place != Place::Start,
                Manner::Constant(..) if edit.place == Place::Start && plan.header.distinctive => {
                    is_large(&plan.forms[0])
                }
                Manner::Variable | Manner::Operator(..) => !it.is_attempt || is_large(&plan.forms[0]),
                _ => true,
            };
            // Edge cases may be outside what the code is for, so to fail only those takes a known bug.
            lesson(it.plan, edit).is_some()
                || it.intent == Intent::Clear
                    && is_plausible
                    && fewest_failures.is_none()
                    && self.is_seconded(edit, piece.span)
        };
        let mut edits = self.edits(piece, None);
        // A loop around the plan's own only repeats it, and the plan's inputs say nothing of how often.
        let function = self.version.function;
        let loops: Vec<_> = piece.scene.statements().filter(|&it| function.is_loop(it)).collect();
        let forms = meant.iter().flat_map(|it| &self.critic.plans[it.plan].forms);
        let around = &loops[..loops.len().saturating_sub(forms.map(|it| it.values.loops.len()).max().unwrap_or(0))];
        edits.retain(|edit| {
            (edit.manner != Manner::Reorder || self.is_small())
                && !around.iter().any(|&it| function.statements[it].span.contains(edit.at))
                && meant.iter().any(|it| allows(it, edit))
        });
        edits.sort_by_cached_key(|edit| meant.iter().all(|it| lesson(it.plan, edit).is_none()));
        edits.iter().take_while(|_| self.spend(meant.len())).find_map(|edit| {
            let draft = edit.apply(self.version.parsed);
            let mut pairs = written.iter().zip(witness::subjects(&draft.function, piece.span));
            let (form, roles, statements, example) = pairs.find_map(|(written, edited)| {
                meant.iter().filter(|it| allows(it, edit)).flat_map(|it| oracles(it.plan)).find_map(|(form, oracle)| {
                    let found = oracle
                        .search(&edited, &mut stage)
                        .filter(|it| it.failed_edges == 0 && edited.does_only(&it.statements))?;
                    let example = oracle.counterexample(written, &edited, &found, &mut stage)?;
                    Some((form, oracle.roles(&edited, &found, self.version.file), found.statements, example))
                })
            })?;
            self.symptoms_left(piece, &draft, None)?;
            let plan = &self.critic.plans[form.plan];
            let bug = self
                .critic
                .lessons(form.plan)
                .iter()
                .find(|it| !it.is_loose && it.is_mended_by(edit))
                .map(|it| plan.bugs[it.bug].comment.as_str());
            Some(NearMiss {
                form,
                name: plan.name.clone(),
                extent: hull(&draft.function, statements)?,
                at: edit.at,
                message: bug.unwrap_or("It does not give what the plan gives.").into(),
                difference: edit.difference(self.version),
                witness: witness::in_words(self.version, example, &roles),
                roles,
                edit: edit.patches.clone(),
            })
        })
    }

    /// The plans that a piece is like, and is not known to be, and shows signs of being meant as.
    fn meant(&self, piece: &Piece) -> Vec<Meant> {
        let is_here = |it: &&Found| {
            it.loops.first().map_or(piece.span.contains(it.extent), |&header| piece.span.contains(header))
        };
        let here = || self.found.iter().filter(is_here);
        let is_proven = |it: &Found| it.standing.is_exact && matches!(it.instance.proof, Proof::Behaviour { .. });
        if here().any(|it| is_proven(it) && it.standing.tier == Tier::Distinctive) {
            return Vec::new();
        }
        let range = piece.scene.range();
        let failures = self
            .board
            .all::<NoPlanFits>()
            .filter(|(_, it)| self.board[it.chunk].roots.iter().any(|root| range.contains(root)));
        let near = failures.flat_map(|(_, it)| &it.nearest).map(|it| (it.form, it.closeness, false));
        let attempts = here()
            .filter(|it| !it.standing.is_exact || it.standing.tier == Tier::Distinctive)
            .map(|it| (it.instance.form, 1.0, true));
        let mut meant: Vec<_> = (near.chain(attempts))
            .filter_map(|(form, closeness, is_attempt)| {
                let plan = &self.critic.plans[form.plan];

                let file = self.version.file.path.file_stem().unwrap_or_default().as_encoded_bytes();
                let is_alike = is_attempt || is_large(&plan.forms[usize::from(form.form)]) && closeness >= VERY_CLOSE;
                let intent = match (names(self.version.function.name.as_bytes(), plan), names(file, plan)) {
                    (true, _) => Intent::Clear,
                    (_, is_filed) if plan.header.distinctive && (is_filed || is_alike) => Intent::Clear,
                    (_, is_filed) if is_filed || is_attempt => Intent::Hinted,
                    _ => return None,
                };
                let is_known = here().any(|it| {
                    it.instance.form.plan == form.plan
                        && (is_proven(it) || it.standing.is_exact && !plan.header.distinctive)
                });
                let is_attempt = here().any(|it| it.instance.form.plan == form.plan);
                // Code that does much more than the plan may pass for it only where the inputs do not reach the rest.
                let most_tests =
                    plan.forms.iter().map(|it| tests(&it.function, it.function.statements.indices())).max();
                let is_in_proportion =
                    || Some(tests(self.version.function, piece.scene.statements())) <= most_tests.map(|it| it + 1);
                (!is_known && is_in_proportion()).then_some(Meant { plan: form.plan, intent, is_attempt })
            })
            .collect();
        meant.sort_unstable();
        meant.dedup();
        meant
    }
}

fn tests(function: &Function, statements: impl Iterator<Item = StmtId>) -> usize {
    statements.filter(|&it| matches!(function.statements[it].kind, StmtKind::If { .. })).count()
}

fn is_large(form: &Form) -> bool {
    form.values.loops.len() > 1 || form.function.statements.len() >= LARGE_FORM
}

/// Whether a name has all the words of a plan's, or the start of its only one.
fn names(name: &[u8], plan: &Plan) -> bool {
    let is_start = |word: &[u8]| {
        word.len() >= SHORTEST_NAME
            && plan.name.as_bytes().get(..word.len()).is_some_and(|it| it.eq_ignore_ascii_case(word))
    };
    plan.name.split('-').all(|word| says(name, &[word])) || !plan.name.contains('-') && words(name).any(is_start)
}
