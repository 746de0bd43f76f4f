//! The comparisons that the values at a station allow, and which of them suit an edit.

use plansight_evidence::omens::{self, ORDERS};
use plansight_model::source::Span;
use plansight_model::syntax::ExprKind;
use plansight_model::types::Type;
use plansight_rewrite::Term;
use plansight_runner::watch::{Operand, Question, Sighting};
use rustc_hash::FxHashSet;

use super::stations::{Station, When};
use crate::schemas::character;

/// A number that the program does not have must come from so many failing tests, or it would single one out.
const SUPPORT: usize = 5;

/// A comparison, as C and reversed, with the tests in which it ever holds.
pub struct Omen {
    pub texts: [String; 2],
    pub holds: Vec<bool>,
    pub cost: f32,
}

/// The comparisons that hold in the most tests that want an edit and the fewest that it harms, each with its misfit.
pub fn fittest<'a>(omens: &'a [Omen], wanted: &[usize], harmed: &[usize]) -> Vec<(&'a Omen, f32)> {
    let share = |omen: &Omen, tests: &[usize]| {
        tests.iter().filter(|&&it| omen.holds[it]).count() as f32 / tests.len().max(1) as f32
    };
    let useful = omens.iter().filter(|it| share(it, wanted) > 0.0);
    let mut fits: Vec<_> = useful.map(|it| (it, 1.0 - share(it, wanted) + 0.7 * share(it, harmed))).collect();
    fits.sort_by(|a, b| (a.1 + 0.03 * a.0.cost).total_cmp(&(b.1 + 0.03 * b.0.cost)));
    fits
}

impl Station<'_> {
    /// The numbers that the function has, with their spellings and those of their opposites.
    fn constants(&self) -> Vec<(f64, String)> {
        let mut known = vec![(0.0, "0".to_owned()), (1.0, "1".into())];
        let at = self.view.span(self.statement).start;
        let mut ids: Vec<_> = self.view.function.expressions.indices().collect();
        ids.sort_by_key(|&id| self.view.expression(id).span.start.abs_diff(at));
        for id in ids {
            let value = match self.view.expression(id).kind {
                ExprKind::Int(value) => value as f64,
                ExprKind::Float(value) => value,
                _ => continue,
            };
            if known.len() < 16 && known.iter().all(|it| it.0 != value) {
                let text = self.view.text(id);
                known.extend(text.starts_with(|it: char| it.is_ascii_digit()).then(|| (-value, format!("-{text}"))));
                known.push((value, text));
            }
        }
        known
    }

    pub fn omens(&self, sightings: &[Option<Sighting>], failing: &[usize]) -> Vec<Omen> {
        let seen: Vec<_> = failing.iter().filter_map(|&it| sightings[it]).collect();
        let (constants, mut questions) =
            (self.constants(), omens::at(&self.terms, &seen, seen.len().div_ceil(3).max(1)));
        for value in (0..self.terms.len()).filter(|&it| self.terms[it].ty.element().is_none()) {
            let about = |&(constant, _): &(f64, String)| {
                ORDERS.map(|orders| Question { value, orders, other: Operand::Constant(constant) })
            };
            questions
                .extend(constants.iter().flat_map(about).filter(|question| seen.iter().any(|it| it.ever(question))));
        }
        let omen = |question: &Question| {
            let (term, opposite) =
                (&self.terms[question.value], Question { orders: question.orders.map(|it| !it), ..*question });
            // One that never fails to hold decides nothing.
            sightings.iter().flatten().any(|it| it.ever(&opposite)).then_some(())?;
            let (other, cost) = match question.other {
                Operand::Value(other) => (self.terms[other].text.clone(), 0.0),
                Operand::Constant(_) if term.ty.element().is_some() => (self.view.null().into(), 0.0),
                Operand::Constant(number) => match constants.iter().find(|it| it.0 == number) {
                    Some((_, text)) if text.starts_with('\'') && !self.is_character(term) => return None,
                    Some((_, text)) => (text.clone(), if number == 0.0 { 0.0 } else { 0.3 }),
                    None if self.is_one_of_a_set(term)
                        && question.orders == ORDERS[0]
                        && (9.0..127.0).contains(&number) =>
                    {
                        (character(number as u8), 0.6)
                    }
                    None => (number.to_string(), Some(1.0).filter(|_| seen.len() >= SUPPORT)?),
                },
            };
            let texts = [question, &opposite].map(|it| format!("{} {} {other}", term.text, omens::symbol(it.orders)));
            let holds = sightings.iter().map(|it| it.is_some_and(|it| it.ever(question))).collect();
            Some(Omen { texts, holds, cost: cost + 0.08 * question.value as f32 })
        };
        let mut omens: Vec<_> = questions.iter().filter_map(omen).collect();
        let mut texts = FxHashSet::default();
        omens.retain(|it| texts.insert(it.texts[0].clone()));
        omens
    }

    /// Whether the condition here tests it for characters already, so that one may have been forgotten.
    fn is_one_of_a_set(&self, term: &Term) -> bool {
        matches!(self.when, When::Outcome(_))
            && self.is_compared_with_a_character(term, self.view.header(self.statement))
    }

    fn is_character(&self, term: &Term) -> bool {
        term.ty == Type::CHAR || self.is_compared_with_a_character(term, self.view.function.span)
    }

    fn is_compared_with_a_character(&self, term: &Term, within: Span) -> bool {
        let view = self.view;
        view.function.expressions.iter().filter(|it| within.contains(it.span)).any(|it| match it.kind {
            ExprKind::Binary(op, a, b) => {
                op.is_comparison() && view.text(b).contains(['\'', '"']) && view.text(a) == term.text
            }
            _ => false,
        })
    }
}
