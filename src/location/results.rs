//! What locating gives, read off the program's board. Every report is drawn from these, and the JSON is these as they
//! stand.

use std::sync::Arc;

use plansight_blackboard::Board;
use plansight_model::Name;
use plansight_model::ranking::{RankedChunk, RankedStatement, Ranking, Reason};
use plansight_model::source::{SourceFile, Span};
use plansight_model::spectra::{Caveat, Spectra};
use serde::Serialize;

#[derive(Debug, Serialize)]
pub struct Location {
    pub technique: &'static str,
    pub tests: TestCounts,
    /// Ordered by name.
    pub failures: Vec<FailedTest>,
    /// Every executable statement, the most suspicious first. Equal ranks are ties, in source order.
    pub statements: Vec<LocatedStatement>,
    /// Those of the functions that hold the most suspicious statements, likewise.
    pub chunks: Vec<LocatedChunk>,
    pub caveats: Vec<String>,
}

#[derive(Debug, Serialize)]
pub struct TestCounts {
    pub passed: usize,
    pub failed: usize,
}

#[derive(Debug, Serialize)]
pub struct FailedTest {
    pub test: String,
    /// A predicate: "aborts (SIGABRT)".
    pub failure: String,
}

#[derive(Debug, Serialize)]
pub struct LocatedStatement {
    pub file: String,
    pub function: Name,
    pub line: u32,
    pub end_line: u32,
    pub rank: u32,
    /// JSON has no infinity, so `None` stands for the negative and the largest number for the positive.
    pub score: Option<f64>,
    /// How many failing tests run it.
    pub failing: u32,
    pub passing: u32,
    #[serde(skip)]
    pub source: Arc<SourceFile>,
    #[serde(skip)]
    pub span: Span,
}

#[derive(Debug, Serialize)]
pub struct LocatedChunk {
    pub file: String,
    pub function: Name,
    pub lines: Vec<u32>,
    pub plan: Option<Name>,
    /// What the plan does, in the code's own names.
    pub sentence: Option<String>,
    pub inputs: Vec<String>,
    pub outputs: Vec<String>,
    pub rank: u32,
    /// Its most suspicious statements, which tie. There is at least one.
    pub statements: Vec<LocatedStatement>,
    pub reasons: Vec<String>,
}

pub fn caveats(board: &Board) -> Vec<String> {
    board.all::<Caveat>().map(|(_, Caveat(text))| text.clone()).collect()
}

impl Location {
    pub(super) fn read(board: &Board) -> Option<Self> {
        let (_, ranking) = board.first::<Ranking>()?;
        let spectra = &board[ranking.spectra];
        let failures = board[spectra.suite].tests.iter().zip(&spectra.runs).filter_map(|(test, run)| {
            Some(FailedTest { test: test.name.clone(), failure: run.failure.as_ref()?.to_string() })
        });
        let chunks = board.all::<RankedChunk>().map(|(id, ranked)| {
            let reasons = board.all::<Reason>().filter(|(_, reason)| reason.chunk == id);
            LocatedChunk::new(board, spectra, ranked, reasons.map(|(_, reason)| reason.text.clone()).collect())
        });
        Some(Self {
            technique: ranking.technique.name(),
            tests: TestCounts { passed: spectra.passed(), failed: spectra.failed() },
            failures: failures.collect(),
            statements: ranking.statements.iter().map(|ranked| LocatedStatement::new(spectra, ranked)).collect(),
            chunks: chunks.collect(),
            caveats: caveats(board),
        })
    }
}

impl LocatedStatement {
    fn new(spectra: &Spectra, ranked: &RankedStatement) -> Self {
        let statement = &spectra.statements[ranked.statement];
        let (line, end_line) = statement.lines().into_inner();
        Self {
            file: statement.routine.file.path.display().to_string(),
            function: statement.routine.name.clone(),
            line,
            end_line,
            rank: ranked.rank,
            score: Some(ranked.score.min(f64::MAX)).filter(|score| score.is_finite()),
            failing: ranked.failing,
            passing: ranked.passing,
            source: statement.routine.file.clone(),
            span: statement.span,
        }
    }
}

impl LocatedChunk {
    fn new(board: &Board, spectra: &Spectra, ranked: &RankedChunk, reasons: Vec<String>) -> Self {
        let summary = &board[ranked.chunk];
        let members = ranked.members.iter().copied().chain(ranked.worst.iter().map(|it| it.statement));
        let mut lines: Vec<_> = members.flat_map(|member| spectra.statements[member].lines()).collect();
        lines.sort_unstable();
        lines.dedup();
        Self {
            file: summary.routine.file.path.display().to_string(),
            function: summary.routine.name.clone(),
            lines,
            plan: summary.plan.as_ref().map(|plan| plan.name.clone()),
            sentence: summary.plan.as_ref().map(|plan| plan.sentence.clone()),
            inputs: summary.inputs.clone(),
            outputs: summary.outputs.clone(),
            rank: ranked.rank,
            statements: ranked.worst.iter().map(|worst| LocatedStatement::new(spectra, worst)).collect(),
            reasons,
        }
    }
}
