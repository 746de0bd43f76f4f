//! The parser's two knowledge sources.

use plansight_blackboard::{Bid, Board, Kind, KnowledgeSource, News, Posts};
use plansight_model::syntax::{Definition, ProgramFile};

use crate::Project;

/// About this many bytes are read in one step.
const BYTES_PER_STEP: usize = 16;

/// Nothing else can start before the text is read, so the value only has to be positive.
fn bid(sizes: impl Iterator<Item = usize>) -> Option<Bid> {
    sizes.reduce(|a, b| a + b).map(|bytes| Bid { value: 1.0, cost: (bytes / BYTES_PER_STEP) as u64 + 1 })
}

/// Reads each `Definition` with its macros expanded, and posts `Parsed` or `Unparsed`.
pub struct Parser<'p>(&'p Project);

impl<'p> Parser<'p> {
    pub fn new(project: &'p Project) -> Self {
        Self(project)
    }
}

impl KnowledgeSource for Parser<'_> {
    fn name(&self) -> &'static str {
        "parser"
    }

    fn wakes_on(&self) -> Vec<Kind> {
        vec![Kind::of::<Definition>()]
    }

    fn bid(&self, _: &Board, news: News) -> Option<Bid> {
        bid(news.of::<Definition>().map(|(_, definition)| definition.span.range().len()))
    }

    fn run(&self, _: &Board, news: News, posts: &mut Posts) {
        for (id, definition) in news.of::<Definition>() {
            match self.0.parse(definition) {
                Ok(parsed) => posts.post(parsed, &[id.any()]).any(),
                Err(unparsed) => posts.post(unparsed, &[id.any()]).any(),
            };
        }
    }
}

/// Reads each `ProgramFile` as it was written, and posts its `Unit`.
pub struct UnitParser<'p>(&'p Project);

impl<'p> UnitParser<'p> {
    pub fn new(project: &'p Project) -> Self {
        Self(project)
    }
}

impl KnowledgeSource for UnitParser<'_> {
    fn name(&self) -> &'static str {
        "unit parser"
    }

    fn wakes_on(&self) -> Vec<Kind> {
        vec![Kind::of::<ProgramFile>()]
    }

    fn bid(&self, _: &Board, news: News) -> Option<Bid> {
        bid(news.of::<ProgramFile>().map(|(_, file)| file.0.bytes.len()))
    }

    fn run(&self, _: &Board, news: News, posts: &mut Posts) {
        for (id, file) in news.of::<ProgramFile>() {
            posts.post(self.0.unit(&file.0), &[id.any()]);
        }
    }
}
