//! From what a statement's mutants do to the clues against it.

use plansight_evidence::{Clue, Signal, quoted, share};
use plansight_model::spectra::{Spectra, Statement, StatementId};
use plansight_rewrite::{Change, Mutant};

use crate::trial::Effect;

/// A guess that fixes this many tests counts for half. A test of values can be made to fit a few by chance.
const HALF_SURE: f64 = 2.0;

/// A change to a statement, and what it did.
#[derive(Clone, Copy)]
pub struct Attempt<'a> {
    pub deed: Deed<'a>,
    /// With this, the change is a guess, and acts only where this holds.
    pub omen: Option<&'a str>,
    pub effect: &'a Effect,
}

#[derive(Clone, Copy)]
pub enum Deed<'a> {
    Mutant(&'a Mutant),
    /// The statement's condition is given this outcome.
    Outcome(bool),
}

impl<'a> Attempt<'a> {
    pub fn of(mutant: &'a Mutant, effect: &'a Effect) -> Self {
        Self { deed: Deed::Mutant(mutant), omen: None, effect }
    }

    fn is_small(&self) -> bool {
        let is_small = |change| matches!(change, Change::Operator | Change::Constant | Change::Text | Change::Start);
        matches!(self.deed, Deed::Mutant(mutant) if is_small(mutant.change))
    }

    fn strength(&self, signal: Signal, spectra: &Spectra) -> f64 {
        let (effect, fixed) = (self.effect, self.effect.fixed.len() as f64);
        let sureness = if self.omen.is_some() { fixed / (fixed + HALF_SURE) } else { 1.0 };
        match signal {
            Signal::SmallEdit => f64::from(self.is_small()) * effect.merit(spectra),
            Signal::Closer => sureness * effect.gain / effect.failing.max(1) as f64,
            Signal::HarmlessFix => f64::from(self.omen.is_none() && effect.is_harmless_fix()) * effect.merit(spectra),
            Signal::Cure => sureness * f64::from(effect.is_cure()),
            _ => sureness * effect.merit(spectra),
        }
    }

    /// A clue's sentence and gist.
    fn words(&self, statement: &Statement, spectra: &Spectra) -> (String, String) {
        let (deed, gist) = match self.deed {
            Deed::Mutant(mutant) => deed(mutant, statement),
            Deed::Outcome(outcome) => (
                format!("Making the condition on line {} {outcome}", statement.lines().start()),
                format!("Making a condition {outcome}"),
            ),
        };
        let omen = self.omen.map(|omen| format!(", only where `{omen}`,")).unwrap_or_default();
        (format!("{deed}{omen} {}.", consequence(self.effect, spectra)), gist)
    }
}

/// Of attempts that do equally well, the smallest and then the first speaks.
pub fn against(statement: StatementId, mut attempts: Vec<Attempt>, spectra: &Spectra) -> Vec<Clue> {
    attempts.retain(|attempt| attempt.effect.gain > 0.0);
    attempts.sort_by_key(|attempt| !attempt.is_small());
    let clue = |signal| {
        let rated = attempts.iter().map(|attempt| (attempt.strength(signal, spectra), attempt));
        let (strength, best) =
            rated.rev().filter(|&(strength, _)| strength > 0.0).max_by(|a, b| a.0.total_cmp(&b.0))?;
        let (sentence, gist) =
            (signal == Signal::BestChange).then(|| best.words(&spectra.statements[statement], spectra)).unzip();
        let (strength, tests) = match signal {
            Signal::HarmlessFix => (1.0, best.effect.fixed.clone()),
            _ => (strength, best.effect.closer.clone()),
        };
        Some(Clue { statement, signal, strength, sentence, gist, tests })
    };
    let signals = [Signal::BestChange, Signal::SmallEdit, Signal::Closer, Signal::HarmlessFix, Signal::Cure];
    signals.into_iter().filter_map(clue).collect()
}

impl Effect {
    /// From 0 to 1, which is a cure. Half is for the tests that it fixes and half for coming closer, and the tests that
    /// it breaks count against both.
    pub fn merit(&self, spectra: &Spectra) -> f64 {
        if !self.helps() {
            return 0.0;
        }
        let fixed = self.fixed.len() as f64 / self.failing as f64;
        let broken = self.broken.len() as f64 / self.passing.max(1) as f64;
        let closeness = (self.gain - self.loss) / self.failing as f64 * (1.0 - broken).powi(2);
        f64::midpoint(spectra.ochiai(fixed, broken), closeness)
    }
}

/// The subject of a sentence, with and without its line.
fn deed(mutant: &Mutant, statement: &Statement) -> (String, String) {
    let file = &statement.routine.file;
    let (line, old, new) = (file.line(mutant.span.start), quoted(&file.text(mutant.span)), quoted(&mutant.text));
    let side = if mutant.span.start > statement.span.start { "after" } else { "before" };
    let (gist, place) = match mutant.change {
        Change::Removal => return (format!("Removing line {line}'s statement"), "Removing a statement".into()),
        Change::Start => {
            (format!("Adding {}", new.replace("__builtin_", "")), format!("after line {line}'s declaration"))
        }
        Change::Jump | Change::Addition => (format!("Adding {new}"), format!("{side} line {line}'s statement")),
        _ => (format!("Changing {old} to {new}"), format!("on line {line}")),
    };
    (format!("{gist} {place}"), gist)
}

fn consequence(effect: &Effect, spectra: &Spectra) -> String {
    let of = |part, tried, all, kind| share(part, tried, kind) + if tried < all { " tried" } else { "" };
    let of_failing = |part| of(part, effect.failing, spectra.failed(), "failing");
    let help = match effect.fixed.len() {
        0 => format!("brings {} closer to passing", of_failing(effect.closer.len())),
        fixed => format!("fixes {}", of_failing(fixed)),
    };
    match (effect.broken.len(), effect.passing) {
        (_, 0) => help,
        (0, tried) if 1 < tried && tried < spectra.passed() => {
            format!("{help}, and breaks none of the {tried} passing tests tried")
        }
        (0, tried) => format!("{help}, and breaks {}", of(0, tried, spectra.passed(), "passing")),
        (broken, tried) => format!("{help}, but breaks {}", of(broken, tried, spectra.passed(), "passing")),
    }
}
