//! The team of knowledge sources that recognises plans.

use plansight_behaviour::Behaviour;
use plansight_blackboard::{Board, Budget, KnowledgeSource, Scheduler, Stop};
use plansight_chunker::Chunker;
use plansight_library::Library;
use plansight_matcher::Matcher;
use plansight_model::syntax::{Definition, Parsed};
use plansight_normaliser::Normaliser;
use plansight_parser::{Parser, Project};
use plansight_retrieval::Retriever;
use plansight_signatures::Signer;

/// A board's budget grows with its function, so that time grows no faster than the code.
const STEPS_FOR_ANY_FUNCTION: u64 = 1_000_000;
const STEPS_PER_BYTE: u64 = 200;

#[derive(Clone, Copy, Debug, Default, Hash)]
pub struct Settings {
    /// Record why each candidate was turned down.
    pub explain: bool,
    /// Try every plan on every chunk, with no budget, to measure what retrieval loses.
    pub exhaustive: bool,
}

pub struct Recogniser<'a> {
    scheduler: Scheduler<'a>,
    settings: Settings,
}

/// The sources that find the plans of a function once it has been parsed.
pub fn team(library: &Library, settings: Settings) -> Scheduler<'_> {
    let retriever = Retriever::new(&library.plans, &library.index);
    let matcher = Matcher::new(&library.plans);
    Scheduler::default()
        .with(Normaliser)
        .with(Chunker)
        .with(Signer { is_detailed: library.has_crowd })
        .with(if settings.exhaustive { retriever.exhaustive() } else { retriever })
        .with(if settings.explain { matcher.explaining() } else { matcher })
        .with(Behaviour::new(&library.plans, &library.index))
}

/// The finished board of a function that has been parsed already.
pub fn settled(library: &Library, definition: &Definition, parsed: &Parsed) -> Board {
    let mut board = Board::default();
    board.give(definition.clone());
    board.give(Parsed { function: parsed.function.clone(), helpers: parsed.helpers.clone() });
    team(library, Settings::default()).run(&mut board, budget(definition));
    board
}

pub fn budget(definition: &Definition) -> Budget<'static> {
    Budget::steps(STEPS_FOR_ANY_FUNCTION + STEPS_PER_BYTE * definition.span.range().len() as u64)
}

impl<'a> Recogniser<'a> {
    pub fn new(project: &'a Project, library: &'a Library) -> Self {
        Self::with(project, library, Settings::default())
    }

    pub fn with(project: &'a Project, library: &'a Library, settings: Settings) -> Self {
        Self { scheduler: team(library, settings).with(Parser::new(project)), settings }
    }

    /// The source bids against the team's own on every board.
    pub fn joined_by(self, source: impl KnowledgeSource + 'a) -> Self {
        Self { scheduler: self.scheduler.with(source), ..self }
    }

    /// Runs one function's board.
    pub fn board(&self, definition: &Definition) -> (Board, Stop) {
        let budget = if self.settings.exhaustive { Budget::UNLIMITED } else { budget(definition) };
        let mut board = Board::default();
        board.give(definition.clone());
        let stop = self.scheduler.run(&mut board, budget);
        (board, stop)
    }
}
