//! Takes the spelling out of a function.
//!
//! Reads [`Parsed`]. Posts the normal form ([`plansight_model::normal::Function`]) and its value graph
//! ([`plansight_model::values::Values`]). Must not know about chunks or plans.

use plansight_analysis::{normalise::normalise, values::evaluate};
use plansight_blackboard::{Bid, Board, Kind, KnowledgeSource, News, Posts};
use plansight_model::syntax::Parsed;

pub struct Normaliser;

impl KnowledgeSource for Normaliser {
    fn name(&self) -> &'static str {
        "normaliser"
    }

    fn wakes_on(&self) -> Vec<Kind> {
        vec![Kind::of::<Parsed>()]
    }

    fn bid(&self, _: &Board, news: News) -> Option<Bid> {
        Bid::each(news.of::<Parsed>().map(|(_, it)| it.function.statements.len()).sum(), 10.0, 2)
    }

    fn run(&self, _: &Board, news: News, posts: &mut Posts) {
        for (id, parsed) in news.of::<Parsed>() {
            let function = normalise(parsed);
            let values = evaluate(&function);
            let function = posts.post(function, &[id.any()]);
            posts.post(values, &[function.any()]);
        }
    }
}
