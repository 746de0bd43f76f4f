//! Step 1: the statements whose trees are near the subject's.

use std::sync::Arc;

use plansight_blackboard::{Bid, Board, Kind, KnowledgeSource, News, Posts};
use plansight_model::siblings::{Siblings, SiblingsWanted};
use plansight_model::syntax::{ProgramFile, Unit};
use rayon::prelude::*;

use crate::likeness::Compared;
use crate::outline::{Outline, Routine, Site};
use crate::shortlist::{Candidate, Shortlist, Step};
use crate::signals::{Evidence, Signal, share};
use crate::subject::Subject;
use crate::tree::Node;
use crate::{fitting, mapping};

/// Only so many statements, those with the most labels in common with the subject, have their trees compared.
const MOST_COMPARED: usize = 400;
/// Below this similarity, no context or history makes a sibling.
const LEAST_SIMILARITY: f32 = 0.5;
/// Similarities that differ by less are as good as equal.
const AS_SIMILAR: f32 = 0.03;

pub struct Finder;

impl KnowledgeSource for Finder {
    fn name(&self) -> &'static str {
        "sibling finder"
    }

    fn wakes_on(&self) -> Vec<Kind> {
        vec![Kind::of::<SiblingsWanted>()]
    }

    fn bid(&self, board: &Board, news: News) -> Option<Bid> {
        let is_all_read = board.all::<Unit>().count() >= board.all::<ProgramFile>().count();
        Bid::each(news.count::<SiblingsWanted>(), 1.0, 1000).filter(|_| is_all_read)
    }

    fn run(&self, board: &Board, news: News, posts: &mut Posts) {
        let mut routines: Vec<_> = board.all::<Outline>().flat_map(|(_, it)| it.0.clone()).collect();
        let units: Vec<_> = board.all::<Unit>().skip(board.all::<Outline>().count()).collect();
        for (id, outline) in units.into_par_iter().map(|(id, unit)| (id, Outline::of(unit))).collect::<Vec<_>>() {
            routines.extend(outline.0.iter().cloned());
            posts.post(outline, &[id.any()]);
        }
        // A later unit of the same path is a draft of a patch.
        let files: rustc_hash::FxHashMap<_, _> =
            board.all::<Unit>().rev().map(|(_, it)| (&it.file.path, &it.file)).collect();
        routines.retain(|it| Arc::ptr_eq(files[&it.file.path], &it.file));
        for (wanted, asked) in news.of::<SiblingsWanted>() {
            let Some(subject) = Subject::of(asked, routines.iter()) else {
                posts.post(Siblings { wanted, original: None, found: vec![], doubtful: vec![] }, &[wanted.any()]);
                continue;
            };
            let promising = promising(&subject, &routines).into_par_iter();
            let mut candidates: Vec<_> = promising.filter_map(|site| compare(&subject, site)).collect();
            count_rivals(&subject, &mut candidates);
            posts.post(Shortlist { wanted, step: Step::Trees, subject: subject.into(), candidates }, &[wanted.any()]);
        }
    }
}

/// The cheap filter, which looks at labels and not at shapes.
fn promising(subject: &Subject, routines: &[Arc<Routine>]) -> Vec<Site> {
    let tree = subject.site.tree();
    let focus = subject.fix.as_ref().map(|fix| tree.subtree(fix.focus));
    let scored = routines.par_iter().enumerate().flat_map_iter(|(number, routine)| {
        let is_own = Arc::ptr_eq(routine, &subject.site.routine);
        let nearness = 0.15 * (f32::from(is_own) + f32::from(Arc::ptr_eq(&routine.file, subject.site.file())));
        let others = routine.statements.iter().enumerate().filter(move |&(at, _)| !is_own || at != subject.site.at);
        others.filter_map(move |(at, other)| {
            let other = &other.tree.nodes;
            let whole = shared(&tree.nodes, other) / tree.nodes.len().max(other.len()) as f32;
            let part = focus.map_or(whole, |focus| shared(focus, other) / focus.len() as f32);
            (whole.max(part) >= LEAST_SIMILARITY).then_some(((whole + part) / 2.0 + nearness, number, at))
        })
    });
    let mut scored: Vec<_> = scored.collect();
    scored.sort_by(|a, b| b.0.total_cmp(&a.0));
    scored.iter().take(MOST_COMPARED).map(|&(_, number, at)| Site { routine: routines[number].clone(), at }).collect()
}

/// How many of some nodes have their like among others. One of the same sort alone counts half.
fn shared(nodes: &[Node], others: &[Node]) -> f32 {
    let best = |node: &Node| {
        let alike = others.iter().filter(|other| other.sort == node.sort);
        alike.map(|other| if other.text == node.text { 1.0 } else { 0.5 }).fold(0.0, f32::max)
    };
    nodes.iter().map(best).sum()
}

fn compare(subject: &Subject, site: Site) -> Option<Candidate> {
    let mut compared = Compared::new(subject.site.tree(), site.tree());
    let roots = compared.roots();
    let parts = subject.fix.iter().flat_map(|fix| (0..=roots.1).map(|node| (fix.focus, node)));
    let part = parts.max_by(|&a, &b| compared.similarity(a).total_cmp(&compared.similarity(b)));
    let (whole, of_part) = (compared.similarity(roots), part.map_or(0.0, |part| compared.similarity(part)));
    if whole.max(of_part) < LEAST_SIMILARITY {
        return None;
    }

    let is_identical = subject.site.words() == site.words();
    let sentence = if is_identical {
        "It is the same statement.".into()
    } else {
        format!("The statements are {:.0}% alike.", whole * 100.0)
    };
    let (mut pairs, mut reasons) = (compared.pairs(roots), vec![sentence]);
    if let Some(part) = part.filter(|_| of_part > whole) {
        if !pairs.contains(&part) {
            pairs = compared.pairs(part);
        }
        reasons.push(format!("It has a part that is {:.0}% like the one that the fix changes.", of_part * 100.0));
    }

    let mut evidence = Evidence::new();
    evidence[Signal::Tree] = whole;
    evidence[Signal::Part] = of_part;
    evidence[Signal::Identical] = is_identical.into();
    let named = subject.site.tree().nodes.iter().filter(|it| it.sort.is_shared_name());
    evidence[Signal::SameNames] = share(named.map(|it| site.tree().names(&it.text)));
    let mut candidate = Candidate { names: mapping::names(compared.trees, &pairs), site, pairs, evidence, reasons };
    if let Some(fix) = &subject.fix {
        fitting::measure(subject, fix, &mut candidate);
    }
    Some(candidate)
}

/// A statement that has many equals is an idiom, and a fault in one says little of the others.
fn count_rivals(subject: &Subject, candidates: &mut [Candidate]) {
    let all: Vec<_> = candidates.iter().map(|it| (it.evidence.clone(), it.site.shares_file(&subject.site))).collect();
    let rivals = |signal, own: f32, only_in_file: bool| {
        all.iter().filter(|(it, in_file)| it[signal] >= own - AS_SIMILAR && (*in_file || !only_in_file)).count().max(1)
            as f32
    };
    for Candidate { evidence, .. } in candidates {
        evidence[Signal::Rivals] = rivals(Signal::Tree, evidence[Signal::Tree], false).ln();
        evidence[Signal::RivalsInFile] = rivals(Signal::Tree, evidence[Signal::Tree], true).ln();
        evidence[Signal::PartRivals] = rivals(Signal::Part, evidence[Signal::Part], false).ln();
        evidence[Signal::Replaced] /= 1.0 + (rivals(Signal::Replaced, 1.0, false) / 4.0).powi(2);
    }
}
