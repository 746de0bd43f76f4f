//! Weighs what the steps measured, and says which candidates are siblings.

use plansight_blackboard::{Bid, Board, Id, Kind, KnowledgeSource, News, Posts};
use plansight_model::siblings::{Among, Siblings};
use plansight_model::source::Span;
use plansight_model::spectra::{Places, Spectra};

use crate::outline::Site;
use crate::shortlist::{Candidate, Inquiry, Shortlist, Step};
use crate::signals::Signal;

/// Trees this similar look alike.
const ALIKE: f32 = 0.8;
/// The confidence that makes a sibling. With less, more than one in ten fixes that belong in one place would get some.
const ENOUGH: f32 = 0.7;
/// The confidence that is worth a look, whatever the trees are like.
pub const POSSIBLE: f32 = 0.25;

pub struct Judge;

fn finished<'b>(board: &Board, news: News<'b>) -> impl Iterator<Item = (Id<Shortlist>, &'b Shortlist)> {
    let last = Inquiry::on(board).last_step;
    news.of::<Shortlist>().filter(move |(_, list)| list.step == last)
}

impl KnowledgeSource for Judge {
    fn name(&self) -> &'static str {
        "sibling judge"
    }

    fn wakes_on(&self) -> Vec<Kind> {
        vec![Kind::of::<Shortlist>()]
    }

    fn bid(&self, board: &Board, news: News) -> Option<Bid> {
        Bid::each(finished(board, news).count(), 1.0, 100)
    }

    fn run(&self, board: &Board, news: News, posts: &mut Posts) {
        let spectra = board.first::<Spectra>().map(|(_, it)| (it, Places::new(&it.statements)));
        for (id, list) in finished(board, news) {
            posts.post(judge(list, board[list.wanted].among, spectra.as_ref()), &[id.any()]);
        }
    }
}

fn judge(list: &Shortlist, among: Among, spectra: Option<&(&Spectra, Places)>) -> Siblings {
    let spectra = spectra.filter(|_| among != Among::All);
    let (mut found, mut doubtful) = (Vec::new(), Vec::new());
    for mut candidate in list.candidates.iter().cloned() {
        let is_failing = spectra.map(|spectra| is_run_by_failing(spectra, &candidate.site));
        let Candidate { evidence, reasons, .. } = &mut candidate;
        if is_failing == Some(true) {
            evidence[Signal::Failing] = 1.0;
            reasons.push("A failing test runs it.".into());
        }
        let is_tied = evidence[Signal::Born] + evidence[Signal::Changed] > 0.0;
        let is_fixed = evidence[Signal::HasFix] == 1.0;
        if is_fixed || among == Among::Failing && is_failing == Some(false) && !is_tied {
            continue;
        }
        let looks_alike = evidence[Signal::Tree] >= ALIKE;
        let (confidence, enough) = match list.step {
            Step::Trees => (evidence[Signal::Tree], ALIKE),
            _ => (list.confidence(&candidate), ENOUGH),
        };
        if confidence >= enough {
            found.push(candidate.sibling(&list.subject, confidence));
        } else if looks_alike || confidence >= POSSIBLE && list.step > Step::Trees {
            doubtful.push(candidate.sibling(&list.subject, confidence));
        }
    }
    for siblings in [&mut found, &mut doubtful] {
        siblings.sort_by(|a, b| b.confidence.total_cmp(&a.confidence));
    }
    Siblings { wanted: list.wanted, original: Some(list.subject.site.place()), found, doubtful }
}

fn is_run_by_failing((spectra, places): &(&Spectra, Places), site: &Site) -> bool {
    let start = site.statement().span.start;
    let id = places.holding(site.file(), Span { start, end: start });
    id.is_some_and(|id| spectra.runs.iter().any(|run| run.failure.is_some() && run.covered.contains(id.index())))
}
