//! Blames the statements that the compiler warns of.

use std::sync::Arc;

use plansight_blackboard::{Bid, Board, Kind, KnowledgeSource, News, Posts};
use plansight_evidence::{Clue, Signal, Warnings};
use plansight_model::source::normalised;
use plansight_model::spectra::Spectra;
use rustc_hash::FxHashMap;

pub struct Warner;

impl KnowledgeSource for Warner {
    fn name(&self) -> &'static str {
        "warner"
    }

    fn wakes_on(&self) -> Vec<Kind> {
        vec![Kind::of::<Warnings>()]
    }

    fn bid(&self, _: &Board, news: News) -> Option<Bid> {
        Bid::each(news.count::<Warnings>(), 1.0, 10)
    }

    fn run(&self, board: &Board, news: News, posts: &mut Posts) {
        let Some((_, spectra)) = board.first::<Spectra>() else { return };
        for (id, Warnings(warnings)) in news.of::<Warnings>() {
            let by_place: FxHashMap<_, _> = warnings.iter().rev().map(|it| ((&*it.file, it.line), it)).collect();
            let mut files = FxHashMap::default();
            for (statement, it) in spectra.statements.iter_enumerated() {
                let file =
                    files.entry(Arc::as_ptr(&it.routine.file)).or_insert_with(|| normalised(&it.routine.file.path));
                if let Some(warning) = it.lines().find_map(|line| by_place.get(&(&**file, line))) {
                    let sentence = Some(format!("The compiler warns of line {}: {}.", warning.line, warning.text));
                    let gist = Some(warning.text.clone());
                    posts.post(Clue { gist, ..Clue::new(statement, Signal::Warning, 1.0, sentence) }, &[id.any()]);
                }
            }
        }
    }
}
