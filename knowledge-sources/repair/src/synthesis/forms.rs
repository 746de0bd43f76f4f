//! The ways in which an edit is made to depend on a comparison.

use plansight_model::syntax::StmtKind;

use super::comparisons::Omen;
use super::stations::{Station, When};
use crate::editing::candidate::{Side, Splice};
use crate::editing::layout::{lifted, spliced};
use crate::editing::parentheses::trimmed;

impl Station<'_> {
    /// Whether an edit could be made to depend on the values here.
    pub fn suits(&self, Splice { span, side, .. }: &Splice) -> bool {
        let own = self.view.span(self.statement);
        match (self.when, side) {
            (When::Before, Side::Before) | (When::After, Side::After) => *span == own,
            (When::Before, Side::Over) => self.view.is_simple(self.statement) && own.contains(*span),
            (When::Outcome(_), Side::Over) => {
                self.view.condition(self.statement).is_some_and(|it| self.view.expression(it).span == *span)
            }
            _ => false,
        }
    }

    /// Those that seldom help unless they have a condition.
    pub fn blunt_edits(&self) -> Vec<Splice> {
        let (view, span) = (self.view, self.view.span(self.statement));
        let is_looped = view.ancestors(self.statement).any(|it| view.is_loop(it));
        let jumps = ["break;", "continue;"].into_iter().filter(|_| is_looped).map(String::from);
        let jumps = jumps.chain(self.returns.iter().take(2).cloned());
        match self.when {
            When::After => jumps.map(|text| Splice::after(span, text)).collect(),
            _ => jumps.map(|text| Splice::before(span, text)).chain([Splice::over(span, "")]).collect(),
        }
    }

    pub fn reversed(&self, outcome: bool, Omen { texts: [holds, fails], .. }: &Omen) -> Option<Splice> {
        let condition = self.view.condition(self.statement)?;
        let (span, own) =
            (self.view.expression(condition).span, lifted(self.view, self.view.expression(condition).span, 0));
        let tail = if outcome { format!(") && {fails}") } else { format!(") || {holds}") };
        let text = trimmed(
            &self.view.file.bytes,
            self.view.header(self.statement),
            span,
            [b"(", &own[..], tail.as_bytes()].concat(),
        );
        Some(Splice::over(span, text))
    }

    pub fn guarded(&self, splice: &Splice, Omen { texts: [holds, fails], .. }: &Omen) -> Option<Splice> {
        let (view, own) = (self.view, self.view.span(self.statement));
        let only_if = |test: &str, statement: &[u8]| [format!("if ({test})\n\t").as_bytes(), statement].concat();
        if splice.side != Side::Over {
            return Some(Splice { text: only_if(holds, &splice.text), ..*splice });
        } else if splice.text.is_empty() {
            let is_open = matches!(view.kind(self.statement), StmtKind::Return(_))
                && view.parent(self.statement) == Some(view.function.body);
            return (!is_open).then(|| Splice::over(own, only_if(fails, &lifted(view, own, 1))));
        }
        let places = view.places();
        let value = view
            .expressions_in(own)
            .into_iter()
            .rfind(|&it| view.expression(it).span.contains(splice.span) && !places[it])?;
        let span = view.expression(value).span;
        let new = spliced(view, span, [splice]);
        let text = [format!("({holds} ? ").as_bytes(), &new, b" : ", view.bytes(span), b")"].concat();
        let is_value = !matches!(view.kind(self.statement), &StmtKind::Expr(it) if it == value);
        is_value.then(|| Splice::over(span, trimmed(&view.file.bytes, own, span, text)))
    }
}
