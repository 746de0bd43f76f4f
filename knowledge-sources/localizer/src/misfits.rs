//! Blames the statements where code departs from the plan that it nearly is.

use std::sync::Arc;

use plansight_blackboard::{Bid, Board, Fact, Kind, KnowledgeSource, News, Posts};
use plansight_evidence::{Clue, Signal};
use plansight_model::near_miss::NearMiss;
use plansight_model::source::Span;
use plansight_model::spectra::{Routine, Spectra};

/// Given: a near miss that a suspect function's own board holds.
pub struct Misfit {
    pub routine: Arc<Routine>,
    pub miss: NearMiss,
}

pub struct Misfits;

impl KnowledgeSource for Misfits {
    fn name(&self) -> &'static str {
        "misfits"
    }

    fn wakes_on(&self) -> Vec<Kind> {
        vec![Kind::of::<Misfit>()]
    }

    fn bid(&self, _: &Board, news: News) -> Option<Bid> {
        Bid::each(news.count::<Misfit>(), 1.0, 10)
    }

    fn run(&self, board: &Board, news: News, posts: &mut Posts) {
        let Some((_, spectra)) = board.first::<Spectra>() else { return };
        let mut blamed = Vec::new();
        for (id, Misfit { routine, miss }) in news.of::<Misfit>() {
            // A declaration with no value is not ranked, so the first statement to name the variable answers for it.
            let name = routine.file.text(miss.at);
            let answers = |span: Span| {
                let mut words = routine.file.bytes[span.range()].split(|&it| !it.is_ascii_alphanumeric() && it != b'_');
                span.start <= miss.at.start || name.is_empty() || words.any(|word| word == name.as_bytes())
            };
            let mut own = spectra.statements.iter_enumerated().filter(|(_, it)| Arc::ptr_eq(&it.routine, routine));
            let Some((statement, _)) = own.find(|(_, it)| it.span.end > miss.at.start && answers(it.span)) else {
                continue;
            };
            if !blamed.contains(&statement) {
                blamed.push(statement);
                let (line, plan, difference) = (routine.file.line(miss.at.start), &miss.name, &miss.difference);
                let sentence = Some(format!("Line {line} is in code that is nearly the plan {plan}: {difference}."));
                posts.post(Clue { statement, signal: Signal::NearMiss, strength: 1.0, sentence }, &[id.any()]);
            }
        }
    }
}

impl Fact for Misfit {
    fn describe(&self, board: &Board) -> String {
        format!("in {}: {}", self.routine.name, self.miss.describe(board))
    }
}
