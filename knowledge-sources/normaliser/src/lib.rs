//! Takes the spelling out of a function.
//!
//! Reads [`Parsed`]. Posts the normal form ([`plansight_model::normal::Function`]) and its value graph
//! ([`plansight_model::values::Values`]), or [`Unparsed`] for a function that is too large for that. Must not know
//! about chunks or plans.

use plansight_analysis::{normalise::normalise, values::evaluate};
use plansight_blackboard::{Bid, Board, Kind, KnowledgeSource, News, Posts};
use plansight_model::normal::{Function, StmtKind};
use plansight_model::syntax::{Parsed, Unparsed};

/// The value graph looks at every variable where paths part and meet. Up to this many looks, that takes about as long as
/// the rest of the work on so large a function.
const MOST_LOOKS: usize = 1_000_000_000;
/// A loop or a label costs as much as so many conditionals.
const LOOP: usize = 8;

pub struct Normaliser;

fn looks(function: &Function) -> usize {
    let branches = function.statements.iter().map(|it| match it.kind {
        StmtKind::Loop { .. } | StmtKind::Target(_) => LOOP,
        StmtKind::If { .. } | StmtKind::Scope { .. } => 1,
        _ => 0,
    });
    branches.sum::<usize>() * function.variables.len()
}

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
            if looks(&function) > MOST_LOOKS {
                let cause = "it has more variables times branches than the limit of a billion; split it".into();
                posts.post(Unparsed { cause }, &[id.any()]);
                continue;
            }
            let values = evaluate(&function);
            let function = posts.post(function, &[id.any()]);
            posts.post(values, &[function.any()]);
        }
    }
}
