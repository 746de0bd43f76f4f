//! From what a statement's mutants do to the clues against it.

use plansight_evidence::{Clue, Signal, share};
use plansight_model::spectra::{Spectra, Statement};
use plansight_rewrite::{Change, Mutant};

use crate::brood::Candidate;
use crate::trial::Effect;

const QUOTED_CHARACTERS: usize = 50;

/// `tried` are the mutants of one statement.
pub fn against(tried: &[(Candidate, Effect)], spectra: &Spectra) -> Vec<Clue> {
    let helpful: Vec<_> = tried.iter().filter(|(_, effect)| effect.gain > 0.0).collect();
    let merit = |effect: &Effect| effect.merit(spectra);
    let is_small = |it: &Candidate| matches!(it.mutant.change, Change::Operator | Change::Constant | Change::Text);
    // Of equals the first is the best, and the first are the smallest changes.
    let best = helpful
        .iter()
        .rev()
        .max_by(|(a, of_a), (b, of_b)| merit(of_a).total_cmp(&merit(of_b)).then(is_small(a).cmp(&is_small(b))));
    let Some((best, effect)) = best else { return Vec::new() };
    let statement = best.statement;
    let sentence = effect
        .helps()
        .then(|| format!("{} {}.", deed(best.mutant, &spectra.statements[statement]), consequence(effect, spectra)));

    let closer = helpful.iter().map(|(_, effect)| effect.gain / effect.failing as f64).fold(0.0, f64::max);
    let small_edit = helpful.iter().filter(|(it, _)| is_small(it)).map(|(_, effect)| merit(effect)).fold(0.0, f64::max);
    let is_harmless = helpful.iter().any(|(_, effect)| effect.helps() && effect.fixed > 0 && effect.broken == 0);
    let clues = [
        (Signal::Closer, closer, sentence),
        (Signal::SmallEdit, small_edit, None),
        (Signal::HarmlessFix, f64::from(is_harmless), None),
    ];
    let clues = clues.into_iter().map(|(signal, strength, sentence)| Clue { statement, signal, strength, sentence });
    clues.filter(|clue| clue.strength > 0.0).collect()
}

impl Effect {
    /// From 0 to 1, which is a cure. Half is for the tests that it fixes and half for coming closer, and the tests that it
    /// breaks count against both.
    fn merit(&self, spectra: &Spectra) -> f64 {
        if !self.helps() {
            return 0.0;
        }
        let (fixed, broken) =
            (self.fixed as f64 / self.failing as f64, self.broken as f64 / self.passing.max(1) as f64);
        // Ochiai's formula, over the tests whose verdict it would change in the whole suite.
        let changed = fixed + broken * spectra.passed() as f64 / spectra.failed() as f64;
        let verdicts = if self.fixed == 0 { 0.0 } else { fixed / changed.sqrt() };
        let closeness = (self.gain - self.loss) / self.failing as f64 * (1.0 - broken).powi(2);
        f64::midpoint(verdicts, closeness)
    }
}

/// The subject of a sentence.
fn deed(mutant: &Mutant, statement: &Statement) -> String {
    let file = &statement.routine.file;
    let (line, old, new) = (file.line(mutant.span.start), quoted(&file.text(mutant.span)), quoted(&mutant.text));
    match mutant.change {
        Change::Removal => format!("Removing line {line}'s statement"),
        Change::Jump | Change::Addition => format!("Adding {new} before line {line}'s statement"),
        _ => format!("Changing {old} to {new} on line {line}"),
    }
}

fn quoted(code: &str) -> String {
    let code = code.lines().map(str::trim).collect::<Vec<_>>().join(" ");
    match code.char_indices().nth(QUOTED_CHARACTERS) {
        Some((cut, _)) => format!("`{}...`", &code[..cut]),
        None => format!("`{code}`"),
    }
}

fn consequence(effect: &Effect, spectra: &Spectra) -> String {
    let of = |part, tried, all, kind| share(part, tried, kind) + if tried < all { " tried" } else { "" };
    let help = match effect.fixed {
        0 => format!("brings {} closer to passing", of(effect.closer, effect.failing, spectra.failed(), "failing")),
        fixed => format!("fixes {}", of(fixed, effect.failing, spectra.failed(), "failing")),
    };
    match (effect.broken, effect.passing) {
        (_, 0) => help,
        (0, tried) if 1 < tried && tried < spectra.passed() => {
            format!("{help}, and breaks none of the {tried} passing tests tried")
        }
        (0, tried) => format!("{help}, and breaks {}", of(0, tried, spectra.passed(), "passing")),
        (broken, tried) => format!("{help}, but breaks {}", of(broken, tried, spectra.passed(), "passing")),
    }
}
