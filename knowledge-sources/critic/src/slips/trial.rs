//! Tries the guesses that the clues favour, and reports those that the trial bears out.

use std::cmp::Reverse;

use plansight_interpreter::subject::Scene;
use plansight_model::near_miss::NearMiss;
use plansight_model::operator::BinaryOp;
use plansight_model::recognition::Proof;
use plansight_model::source::Span;

use super::clues::{Clues, scale};
use super::forest::{suspicion, verdict};
use super::priors::has_peers;
use super::reader::{Guess, Reader};
use super::runs::Runs;
use crate::case::Case;
use crate::cure::Cure;
use crate::edits::{self, Edit, Place, Token};
use crate::standing::{Found, Tier};
use crate::symptoms::{self, Symptom};
use crate::version::{Draft, scene_at};
use crate::witness;

/// So many guesses are tried in one function.
const MOST_TRIALS: usize = 6;
/// And so many of the plans that an edit makes are run, until one shows a difference.
const MOST_PLANS: usize = 2;

/// A trial seldom makes up for lower log odds than these.
const LEAST_ODDS: f32 = 2.0;

pub(crate) struct Suspect {
    pub(super) guess: Guess,
    pub(super) odds: f32,
    clues: Clues,
}

impl Suspect {
    fn is_in(&self, span: Span) -> bool {
        (span.start..span.end).contains(&self.guess.at)
    }
}

pub(super) fn worth_trying<'s>(suspects: impl Iterator<Item = &'s Suspect>) -> impl Iterator<Item = &'s Suspect> {
    suspects.take(MOST_TRIALS).take_while(|it| it.odds >= LEAST_ODDS)
}

/// An edit that makes a plan of the code, and changes what it does.
pub(super) struct Trial {
    edit: Edit,
    draft: Draft,
    plan: Found,
    /// The surest of the symptoms that it cures.
    cured: Option<Symptom>,
    pub clues: Clues,
}

impl Case<'_, '_> {
    /// The guesses that the forests do not rule out, the likeliest first.
    pub(super) fn suspects(&self, wanted: impl Fn(u32) -> bool) -> Vec<Suspect> {
        let mut suspects = Vec::new();
        Reader::new(&self.definition.file, self.version.syntax(), self.version.lengths).read(wanted, |guess, clues| {
            suspects.extend(suspicion(guess.token, clues).map(|odds| Suspect { guess, odds, clues: clues.clone() }))
        });
        suspects.sort_by(|a, b| b.odds.total_cmp(&a.odds));
        suspects
    }

    fn all_suspects(&self) -> &[Suspect] {
        self.suspects.get_or_init(|| self.suspects(|_| !self.critic.is_interrupted()))
    }

    /// Whether the forests too see something wrong in a plan that an edit mends. The more code there is around a
    /// symptom, the likelier it is that drawn inputs break what that code relies on.
    pub(crate) fn is_seconded(&self, edit: &Edit, extent: Span) -> bool {
        let is_known = |token| !matches!(token, Token::Operator(op) if op > BinaryOp::Rem && !op.is_comparison());
        self.is_small()
            || !edit.token.is_some_and(is_known)
            || self.all_suspects().iter().any(|it| it.is_in(extent.join(edit.at)))
    }

    /// Adds the slips that lie in no plan which already has a near miss.
    pub(crate) fn add_slips(&self, misses: &mut Vec<NearMiss>) {
        let open =
            self.all_suspects().iter().filter(|it| !misses.iter().any(|miss| it.is_in(miss.extent.join(miss.at))));
        let judged = worth_trying(open).take_while(|_| !self.critic.is_interrupted()).filter_map(|suspect| {
            let trial = self.trial(suspect)?;
            Some((suspect.odds + verdict(&trial.clues)? + self.prior(&trial.edit, &trial.plan, &trial.clues), trial))
                .filter(|it| it.0 > 0.0)
        });
        let mut judged: Vec<_> = judged.collect();
        judged.sort_by(|a, b| b.0.total_cmp(&a.0));
        for (_, trial) in judged {
            let own = trial.plan.extent.join(trial.edit.at);
            if misses.iter().all(|it| !edits::overlaps(&[it.extent.join(it.at)], own)) {
                misses.extend(self.report(trial));
            }
        }
    }

    /// The same code as it was written and as it is edited, with the same inputs.
    fn scenes<'s>(&'s self, draft: &'s Draft, plan: &Found) -> Option<[Scene<'s>; 2]> {
        let edited = scene_at(&draft.function, plan.extent)?.presuming(self.version.lengths);
        Some([scene_at(self.version.function, plan.extent)?.with_inputs_of(&edited), edited])
    }

    pub(super) fn trial(&self, suspect: &Suspect) -> Option<Trial> {
        let (guess, mut clues) = (suspect.guess, suspect.clues.clone());
        let edit = edits::swap(self.version, guess.expr, guess.token)?;
        let draft = edit.apply(self.version.parsed);
        let after = self.critic.recognise(self.definition, &draft.parsed);
        let mut plans = about(&after, &edit).into_iter().filter(|it| it.standing.tier > Tier::Trivial).take(MOST_PLANS);
        let compare = |plan| Some((plan, Runs::of(&self.scenes(&draft, plan)?))).filter(|it| it.1.show_a_difference());
        let (plan, runs) = plans.find_map(compare)?;
        clues.about("guess");
        clues.put("odds", (2.0 * suspect.odds) as u8);
        clues.put("place", edit.place as u8);
        clues.about("runs");
        runs.describe(&mut clues);
        self.describe_plans(&edit, plan, &after, &mut clues);
        let cured = self.describe_symptoms(&draft, &mut clues);
        Some(Trial { edit, draft, plan: plan.clone(), cured, clues })
    }

    fn describe_plans(&self, edit: &Edit, plan: &Found, after: &[Found], clues: &mut Clues) {
        let old = about(&self.found, edit).first().copied();
        for (topic, found) in [("new_plan", Some(plan)), ("old_plan", old)] {
            clues.about(topic);
            clues.maybe("tier", found.map(|it| it.standing.tier as u8));
            clues.maybe("size", found.map(|it| scale(it.standing.size)));
            clues.maybe("is_exact", found.map(|it| it.standing.is_exact.into()));
            clues.maybe("covers", found.map(|it| it.covers(edit.at).into()));
            clues.maybe("was_run", found.map(|it| matches!(it.instance.proof, Proof::Behaviour { .. }).into()));
            clues.maybe("loops", found.map(|it| scale(it.loops.len())));
            clues.maybe("statements", found.map(|it| scale(it.instance.statements.len())));
        }
        clues.about("plans");
        let is_near = |it: &&Found| edits::overlaps(&[plan.extent], it.extent) && it.standing.tier > Tier::Trivial;
        let is_same = |a: &Found, b: &Found| a.instance.form.plan == b.instance.form.plan && a.loops == b.loops;
        let only_in = |these: &[Found], those: &[Found]| {
            let is_kept = |a: &Found| those.iter().any(|b| is_same(a, b) && b.standing >= a.standing);
            these.iter().filter(is_near).filter(|it| !is_kept(it)).count()
        };
        clues.put("gained", only_in(after, &self.found));
        clues.put("lost", only_in(&self.found, after));
        let same = self.found.iter().filter(|it| is_same(it, plan) && is_near(it)).max_by_key(|it| it.standing);
        clues.maybe("was_there", same.map(|it| (it.standing.cmp(&plan.standing) as i8 + 1) as u8));
        let statements = |it: &Found| it.instance.statements.len();
        clues.maybe("grew", same.map(|it| (statements(plan).cmp(&statements(it)) as i8 + 1) as u8));
        clues.maybe("improves", old.map(|it| plan.improves_on(it).into()));
    }

    /// Gives the surest of the symptoms that the edit cures.
    fn describe_symptoms(&self, draft: &Draft, clues: &mut Clues) -> Option<Symptom> {
        let (before, now) = (&self.evident, &symptoms::read(draft.version(self.version.file, self.version.lengths)));
        let [cured, _] = [("cured", before, now), ("caused", now, before)].map(|(topic, these, those)| {
            let is_gone = |a: &&Symptom| !those.iter().any(|b| a.at == b.at && a.kind.is_like(b.kind));
            let surest = these.iter().filter(is_gone).min_by_key(|it| it.kind.burden());
            clues.about(topic);
            clues.put("symptoms", these.iter().filter(is_gone).count());
            clues.maybe("burden", surest.map(|it| it.kind.burden() as u8));
            surest.copied()
        });
        cured
    }

    fn report(&self, Trial { edit, draft, plan, cured, clues }: Trial) -> Option<NearMiss> {
        let witness = self
            .scenes(&draft, &plan)
            .and_then(|[written, edited]| witness::drawn(self.version, &written, &edited, None))?;
        let (id, kind) = (plan.instance.form.plan, cured.map(|it| it.kind));
        let lesson = self.critic.lessons(id).iter().find(|it| it.fits(&edit, kind));
        let bug = lesson.map(|it| self.critic.plans[id].bugs[it.bug].comment.as_str());
        let message = kind.map_or_else(|| self.reason(&edit, &clues), |it| it.sentence(self.version));
        Some(self.near_miss(Cure { edit: &edit, draft, plan, bug }, message, witness))
    }

    /// Says why a token is suspected, where one clue is plain enough to be put in words.
    fn reason(&self, edit: &Edit, clues: &Clues) -> String {
        let (written, other) = (self.version.text(edit.at), &edit.patches[0].text);
        let is_counter = edit.variable.is_some() && clues.get("second", "in_step") > 0;
        if is_counter
            && clues.get("second", "reads_in_body") == 0
            && edit.place != Place::LoopTest
            && edit.place != Place::Start
            && edit.sets[1].is_none()
        {
            format!("The loop's body never uses its counter, `{other}`.")
        } else if has_peers(clues) {
            format!("`{written}` is at odds with like code elsewhere in this file.")
        } else {
            format!("`{written}` is at odds with the code around it.")
        }
    }
}

/// The plans that an edit lies in, the nearest and most telling first.
fn about<'f>(found: &'f [Found], edit: &Edit) -> Vec<&'f Found> {
    let mut plans: Vec<_> = found.iter().filter(|it| it.covers(edit.at) || it.extent.contains(edit.at)).collect();
    plans.sort_by_key(|it| Reverse((it.covers(edit.at), it.standing)));
    plans
}
