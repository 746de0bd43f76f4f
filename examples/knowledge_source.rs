//! Adds a knowledge source from outside. It points out hand-written code that the C library has a function for.
//!
//!     cargo run --example knowledge_source -- examples/statistics

use std::path::PathBuf;

use plansight::blackboard::{Bid, Board, Fact, Kind, KnowledgeSource, News, Posts};
use plansight::model::{Name, normal::Function, recognition::Instance};
use plansight::{Analyser, Sources};

/// A new type of fact: the code from this byte on could call a standard function.
#[derive(Clone)]
struct Reinvented(u32, Name);

impl Fact for Reinvented {
    fn describe(&self, _: &Board) -> String {
        format!("{} would do this", self.1)
    }
}

struct Librarian<'a>(&'a Analyser);

impl KnowledgeSource for Librarian<'_> {
    fn name(&self) -> &'static str {
        "librarian"
    }

    fn wakes_on(&self) -> Vec<Kind> {
        vec![Kind::of::<Instance>()]
    }

    fn bid(&self, _: &Board, news: News) -> Option<Bid> {
        Bid::each(news.count::<Instance>(), 0.1, 1)
    }

    fn run(&self, board: &Board, news: News, posts: &mut Posts) {
        let Some((_, function)) = board.first::<Function>() else { return };
        for (id, found) in news.of::<Instance>() {
            let libc = self.0.plan(&found.name).and_then(|plan| plan.header.libc.clone());
            let start = found.statements.iter().map(|&it| function.statements[it].span.start).min();
            if let Some((start, libc)) = start.zip(libc) {
                posts.post(Reinvented(start, libc), &[id.any()]);
            }
        }
    }
}

fn main() -> anyhow::Result<()> {
    let sources = Sources::find(&Vec::from_iter(std::env::args_os().skip(1).map(PathBuf::from)));
    let analyser = Analyser::new()?;
    let read = |board: &Board| board.first::<Reinvented>().map(|(_, it)| it.clone());
    for (function, fact) in analyser.consult(&sources, Librarian(&analyser), read) {
        let Some(Reinvented(start, libc)) = fact else { continue };
        println!("{}:{}: {} could call {libc}", function.file.path.display(), function.file.line(start), function.name);
    }
    Ok(())
}
