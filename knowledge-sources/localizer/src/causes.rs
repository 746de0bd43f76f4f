//! Sorts the failing tests by what seems to cause them, and ranks the statements for each group.
//!
//! The first statement of a ranking accounts for the tests that run it, but for those that a harmless change elsewhere
//! fixes and its own does not. The other tests are ranked afresh, and so on.

use plansight_blackboard::{Bid, Board, Fact, Kind, KnowledgeSource, News, Posts};
use plansight_evidence::{Afterwards, Clue, Signal, Weighed};
use plansight_model::ranking::RankedStatement;
use plansight_model::spectra::{Spectra, StatementId};

use crate::background;
use crate::weigher::weigh;
use crate::weights::Subject;

/// The last group takes all the tests that are left.
const MAX_CAUSES: usize = 4;
/// How many statements a group keeps.
const KEPT: usize = 10;

/// Failing tests that seem to share a fault. There are none, or two and more.
#[derive(Debug)]
pub struct Cause {
    /// By their places in the suite.
    pub tests: Vec<usize>,
    /// The most suspicious for these tests alone.
    pub statements: Vec<RankedStatement>,
}

pub struct Grouper;

impl KnowledgeSource for Grouper {
    fn name(&self) -> &'static str {
        "grouper"
    }

    fn wakes_on(&self) -> Vec<Kind> {
        vec![Kind::of::<Weighed>()]
    }

    fn bid(&self, board: &Board, _: News) -> Option<Bid> {
        Some(Afterwards::Telling.bid((board.first::<Spectra>()?.1.runs.len() * MAX_CAUSES) as u64))
    }

    fn run(&self, board: &Board, news: News, posts: &mut Posts) {
        let Some((id, &Weighed(ranking))) = news.of::<Weighed>().next_back() else { return };
        let (spectra, subject) = (&board[board[ranking].spectra], Subject::of(board));
        let clues: Vec<_> =
            Clue::strongest(board).map(|(_, clue)| clue).filter(|it| !it.signal.is_spectral()).collect();
        let fixes: Vec<_> = clues.iter().copied().filter(|clue| clue.signal == Signal::HarmlessFix).collect();
        let (mut groups, mut rest) = (Vec::new(), spectra.failing_tests());
        let mut first = board[ranking].statements[0].statement;
        loop {
            let (own, others): (Vec<_>, Vec<_>) =
                rest.iter().partition(|&&it| accounts_for(first, it, &fixes, spectra));
            if own.is_empty() || others.is_empty() || groups.len() + 1 == MAX_CAUSES {
                break;
            }
            groups.push(own);
            rest = others;
            first = rank_for(&rest, &clues, spectra, subject).first().map_or(first, |it| it.statement);
        }
        if !groups.is_empty() {
            for tests in groups.into_iter().chain([rest]) {
                posts.post(Cause { statements: rank_for(&tests, &clues, spectra, subject), tests }, &[id.any()]);
            }
        }
    }
}

fn accounts_for(statement: StatementId, test: usize, fixes: &[&Clue], spectra: &Spectra) -> bool {
    let mut fixes = fixes.iter();
    let own = fixes.clone().find(|fix| fix.statement == statement);
    let is_apart = |fix: &Clue| own.is_some_and(|own| fix.tests.iter().all(|test| !own.tests.contains(test)));
    spectra.runs[test].covered.contains(statement.index())
        && !fixes.any(|fix| fix.tests.contains(&test) && is_apart(fix))
}

/// A clue counts by the share of its tests that are in the group, and for more as the group is smaller than the whole.
fn rank_for(tests: &[usize], clues: &[&Clue], spectra: &Spectra, subject: Subject) -> Vec<RankedStatement> {
    let scaled = clues.iter().map(|&&Clue { statement, signal, strength, tests: ref own, .. }| {
        let share = own.iter().filter(|test| tests.binary_search(test).is_ok()).count() as f64 / own.len() as f64;
        let scaled = || share * (strength * spectra.failed() as f64 / tests.len() as f64).min(1.0);
        (statement, signal, if own.is_empty() { strength } else { scaled() })
    });
    let spectral =
        background::of_coverage(spectra, tests, subject).into_iter().map(|it| (it.statement, it.signal, it.strength));
    let ranked = weigh(spectra, tests, spectral.chain(scaled.filter(|&(.., strength)| strength > 0.0)), subject);
    ranked.into_iter().filter(|it| it.failing > 0).take(KEPT).collect()
}

impl Fact for Cause {
    fn describe(&self, _: &Board) -> String {
        format!("{} failing tests seem to share a cause", self.tests.len())
    }
}
