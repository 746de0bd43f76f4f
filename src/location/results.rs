//! What locating gives, read off the program's board. Every report is drawn from these, and the JSON is these as they
//! stand.

use std::collections::BTreeMap;
use std::sync::Arc;

use plansight_blackboard::Board;
use plansight_evidence::{Clue, Weighed};
use plansight_localizer::{Cause, Faulty, Standing};
use plansight_model::Name;
use plansight_model::ranking::{RankedChunk, RankedStatement, Ranking, Reason, Technique};
use plansight_model::source::{SourceFile, Span};
use plansight_model::spectra::{Caveat, Spectra};
use plansight_model::testing::TestSetup;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Transcript;

/// How many failing tests keep their input and output.
const TRANSCRIPTS: usize = 20;

/// The name of the ranking that weighs all the evidence.
const COMBINED: &str = "combined";

/// Where the fault behind some failing tests likely is.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Location {
    /// The formula that ranks, or `combined` where all the evidence is weighed.
    pub technique: &'static str,
    pub tests: TestCounts,
    /// Ordered by name.
    pub failures: Vec<FailedTest>,
    /// Every executable statement, and any declaration or constant that there is evidence against. The most suspicious
    /// come first. Equal ranks are ties, in source order.
    pub statements: Vec<LocatedStatement>,
    /// Those of the functions that hold the most suspicious statements, likewise.
    pub chunks: Vec<LocatedChunk>,
    /// Where the failing tests seem to have several causes, a ranking for each.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub causes: Vec<LocatedCause>,
    /// With a known fault, how each technique does. The first is the one that the others are compared with.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub measures: Vec<Measures>,
    /// What limits how far the answer can be trusted, a sentence each.
    pub caveats: Vec<String>,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct LocatedCause {
    pub tests: Vec<String>,
    /// The most suspicious for these tests alone.
    pub statements: Vec<LocatedStatement>,
}

/// How soon a technique reaches a known fault. Each triple has ties in the best order, on average, and in the worst.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Measures {
    pub technique: &'static str,
    /// How many statements are read. The fault is in the top N from this N on.
    pub read: [f64; 3],
    /// The same as a percentage of all statements.
    pub exam: [f64; 3],
    /// The statements read with the first technique, as a percentage of those read with this one.
    pub relative_improvement: f64,
    /// This technique's EXAM less the first one's, as a percentage of the first one's.
    pub average_improvement: f64,
}

#[derive(Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct TestCounts {
    pub passed: usize,
    pub failed: usize,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct FailedTest {
    pub test: String,
    /// A predicate: "aborts (SIGABRT)".
    pub failure: String,
    /// Its input and output, for the first 20 tests that fail.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub transcript: Option<Transcript>,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct LocatedStatement {
    pub file: String,
    pub function: Name,
    pub line: u32,
    pub end_line: u32,
    pub rank: u32,
    /// JSON has no infinity, so null stands for the negative and the largest number for the positive.
    pub score: Option<f64>,
    /// How many failing tests run it.
    pub failing: u32,
    pub passing: u32,
    /// The strength of each signal against it, from 0 to 1.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub evidence: Evidence,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub known_fault: bool,
    #[serde(skip)]
    pub source: Arc<SourceFile>,
    #[serde(skip)]
    pub span: Span,
}

#[derive(Debug, Serialize, JsonSchema)]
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

type Evidence = BTreeMap<&'static str, f64>;

pub fn caveats(board: &Board) -> Vec<String> {
    board.all::<Caveat>().map(|(_, Caveat(text))| text.clone()).collect()
}

impl FailedTest {
    pub(crate) fn all(board: &Board, spectra: &Spectra) -> Vec<Self> {
        let is_compared = board.first::<TestSetup>().is_some();
        let failures = spectra.failing_tests().into_iter().enumerate().filter_map(|(number, index)| {
            let (test, run) = (&board[spectra.suite].tests[index], &spectra.runs[index]);
            let transcript = (number < TRANSCRIPTS).then(|| Transcript::new(test, run, is_compared)).flatten();
            Some(Self { test: test.name.clone(), failure: run.failure.as_ref()?.to_string(), transcript })
        });
        failures.collect()
    }
}

impl Location {
    /// Whether a score is the chance that its statement is the one to change.
    pub fn has_chances(&self) -> bool {
        self.technique == COMBINED
    }

    pub(super) fn read(board: &Board) -> Option<Self> {
        let (_, ranking) = board.all::<Ranking>().next_back()?;
        let spectra = &board[ranking.spectra];
        let mut evidence = vec![Evidence::new(); spectra.statements.len()];
        for (_, clue) in Clue::strongest(board) {
            evidence[clue.statement.index()].insert(clue.signal.name(), clue.strength);
        }
        let located = |ranked: &RankedStatement| {
            let known_fault = board.first::<Faulty>().is_some_and(|(_, it)| it.0.contains(&ranked.statement));
            LocatedStatement::new(spectra, ranked, &evidence[ranked.statement.index()], known_fault)
        };
        let chunks = board.all::<RankedChunk>().map(|(id, ranked)| {
            let reasons = board.all::<Reason>().filter(|(_, reason)| reason.chunk == id);
            let reasons = reasons.map(|(_, reason)| reason.text.clone()).collect();
            LocatedChunk::new(board, spectra, ranked, ranked.worst.iter().map(located).collect(), reasons)
        });
        let causes = board.all::<Cause>().map(|(_, Cause { tests, statements })| LocatedCause {
            tests: tests.iter().map(|&test| board[spectra.suite].tests[test].name.clone()).collect(),
            statements: statements.iter().map(located).collect(),
        });
        Some(Self {
            technique: board.first::<Weighed>().map_or(ranking.technique.name(), |_| COMBINED),
            tests: TestCounts { passed: spectra.passed(), failed: spectra.failed() },
            failures: FailedTest::all(board, spectra),
            statements: ranking.statements.iter().map(located).collect(),
            chunks: chunks.collect(),
            causes: causes.collect(),
            measures: measures(board, spectra.executable()),
            caveats: caveats(board),
        })
    }
}

fn measures(board: &Board, statements: usize) -> Vec<Measures> {
    let Some((_, first)) = board.first::<Standing>() else { return Vec::new() };
    let measure = |(_, it): (_, &Standing)| {
        let read = [it.best.into(), it.average, it.worst.into()];
        Measures {
            technique: it.technique.map_or(COMBINED, Technique::name),
            read,
            exam: read.map(|read| 100.0 * read / statements as f64),
            relative_improvement: 100.0 * first.average / it.average,
            average_improvement: 100.0 * (it.average - first.average) / first.average,
        }
    };
    board.all::<Standing>().map(measure).collect()
}

impl LocatedStatement {
    fn new(spectra: &Spectra, ranked: &RankedStatement, evidence: &Evidence, known_fault: bool) -> Self {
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
            evidence: evidence.clone(),
            known_fault,
            source: statement.routine.file.clone(),
            span: statement.span,
        }
    }
}

impl LocatedChunk {
    fn new(
        board: &Board,
        spectra: &Spectra,
        ranked: &RankedChunk,
        statements: Vec<LocatedStatement>,
        reasons: Vec<String>,
    ) -> Self {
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
            statements,
            reasons,
        }
    }
}
