//! Step 3: whether two statements were written and changed together.

use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use plansight_blackboard::{Bid, Board, Kind, KnowledgeSource, News, Posts};
use plansight_history::lineage::{Event, Log};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::outline::Site;
use crate::shortlist::{Candidate, Inquiry, Shortlist, Step};
use crate::signals::Signal;

/// Git is asked only about candidates that history could decide, and only about the files of the likeliest.
const LEAST_CONFIDENCE: f32 = 0.2;
const MOST_FILES: usize = 6;

/// Keeps each log that it has read. A file that git does not know has none.
#[derive(Default)]
pub struct Historian(Mutex<FxHashMap<PathBuf, Option<Log>>>);

impl KnowledgeSource for Historian {
    fn name(&self) -> &'static str {
        "sibling historian"
    }

    fn wakes_on(&self) -> Vec<Kind> {
        vec![Kind::of::<Shortlist>()]
    }

    fn bid(&self, board: &Board, news: News) -> Option<Bid> {
        Bid::each(Shortlist::after(Step::Contexts, board, news).len(), 1.0, 10_000)
    }

    fn run(&self, board: &Board, news: News, posts: &mut Posts) {
        let commit = Inquiry::on(board).commit;
        for (id, list) in Shortlist::after(Step::Contexts, board, news) {
            let files = files_to_ask(list);
            // The lock is not held while other threads work.
            let mut logs = std::mem::take(&mut *self.0.lock().unwrap_or_else(PoisonError::into_inner));
            let unread: Vec<_> = files.iter().filter(|&&path| !logs.contains_key(path)).collect();
            logs.par_extend(unread.into_par_iter().map(|&path| (path.clone(), Log::of(path, commit.as_deref()).ok())));
            let events = |site: &Site| {
                let log = logs[*files.iter().find(|it| ***it == site.file().path)?].as_ref()?;
                Some(log.events(site.file().lines(site.statement().span)))
            };
            let mut next = Shortlist { step: Step::History, ..list.clone() };
            if let Some(own) = events(&list.subject.site) {
                for candidate in next.candidates.iter_mut().filter(|it| is_hopeful(list, it)) {
                    compare(&own, &events(&candidate.site).unwrap_or_default(), candidate);
                }
            }
            *self.0.lock().unwrap_or_else(PoisonError::into_inner) = logs;
            posts.post(next, &[id.any()]);
        }
    }
}

fn is_hopeful(list: &Shortlist, candidate: &Candidate) -> bool {
    list.confidence(candidate) >= LEAST_CONFIDENCE
}

fn files_to_ask(list: &Shortlist) -> Vec<&PathBuf> {
    let mut hopeful: Vec<_> = list.candidates.iter().filter(|it| is_hopeful(list, it)).collect();
    hopeful.sort_by(|a, b| list.confidence(b).total_cmp(&list.confidence(a)));
    let own = hopeful.first().map(|_| &list.subject.site);
    let mut files = Vec::new();
    for path in own.into_iter().chain(hopeful.iter().map(|it| &it.site)).map(|site| &site.file().path) {
        if files.len() < MOST_FILES && !files.contains(&path) {
            files.push(path);
        }
    }
    files
}

fn compare(own: &[Event], other: &[Event], Candidate { evidence, reasons, .. }: &mut Candidate) {
    let (Some(first), Some(second)) = (own.last(), other.last()) else { return };
    let twin = |event: &Event| other.iter().find(|it| it.commit == event.commit);
    // What is written or changed among hundreds of other lines is together by chance.
    let weight = |a: &Event, b: &Event| 1.0 / (1.0 + (a.lines.max(b.lines) as f32 / 10.0).ln_1p());
    let shared: Vec<_> = own.iter().filter_map(|event| Some((event, twin(event)?))).collect();
    let (born, changed): (Vec<_>, Vec<_>) = shared.iter().partition(|(a, b)| a.is_birth && b.is_birth);
    let total = |pairs: &[&(&Event, &Event)]| pairs.iter().map(|(a, b)| weight(a, b)).sum::<f32>().min(1.0);
    evidence[Signal::Born] = total(&born);
    evidence[Signal::Changed] = total(&changed);

    // Since both have been there, each edit of one that the other did not get sets them apart.
    let since = first.time.max(second.time);
    let edits = own.iter().chain(other).filter(|it| !it.is_birth && it.time >= since).count();
    let alone = edits.saturating_sub(2 * changed.len());
    evidence[Signal::Unlike] = (alone as f32).ln_1p();

    let name =
        |(event, _): &(&Event, &Event)| event.commit.map_or("the working tree".into(), |it| format!("commit {it}"));
    reasons.extend(born.first().map(|it| format!("Both were written in {}.", name(it))));
    reasons.extend(changed.first().map(|it| format!("Both were changed in {}.", name(it))));
    if alone > 0 {
        reasons.push("One of the two has been changed without the other.".into());
    }
}
