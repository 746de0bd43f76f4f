//! Step 2: whether two statements stand in like contexts.

use plansight_blackboard::{Bid, Board, Kind, KnowledgeSource, News, Posts};
use rayon::prelude::*;

use crate::flow::{is_storage, reaching};
use crate::likeness::{Compared, of_names, of_trees};
use crate::mapping;
use crate::outline::{Site, Statement};
use crate::shortlist::{Candidate, Shortlist, Step};
use crate::signals::Signal;
use crate::subject::Subject;

/// Contexts this similar are worth a sentence, and lend their names to the mapping.
const ALIKE: f32 = 0.8;

pub struct Contexts;

impl KnowledgeSource for Contexts {
    fn name(&self) -> &'static str {
        "sibling contexts"
    }

    fn wakes_on(&self) -> Vec<Kind> {
        vec![Kind::of::<Shortlist>()]
    }

    fn bid(&self, board: &Board, news: News) -> Option<Bid> {
        Bid::each(Shortlist::after(Step::Trees, board, news).len(), 1.0, 1000)
    }

    fn run(&self, board: &Board, news: News, posts: &mut Posts) {
        for (id, list) in Shortlist::after(Step::Trees, board, news) {
            let mut list = Shortlist { step: Step::Contexts, ..list.clone() };
            list.candidates.par_iter_mut().for_each(|candidate| {
                compare_definitions(&list.subject.site, candidate);
                compare_surroundings(&list.subject, candidate);
            });
            posts.post(list, &[id.any()]);
        }
    }
}

/// The context proper: the definitions that reach each variable, or else the statement before.
fn compare_definitions(original: &Site, candidate: &mut Candidate) {
    let Candidate { site, pairs, names, evidence, reasons } = candidate;
    let nodes = pairs.iter().map(|&(p, q)| (&original.tree().nodes[p], &site.tree().nodes[q]));
    let mut contexts: Vec<_> = nodes
        .filter(|(own, other)| is_storage(own) && is_storage(other))
        .map(|(own, other)| (reaching(&original.routine, original.at, own), reaching(&site.routine, site.at, other)))
        .filter(|(own, other)| !own.is_empty() || !other.is_empty())
        .collect();
    contexts.sort_unstable();
    contexts.dedup();
    let has_definitions = !contexts.is_empty();
    if !has_definitions {
        contexts.push((original.at.checked_sub(1).into_iter().collect(), site.at.checked_sub(1).into_iter().collect()));
    }

    let (mut sum, mut conflicts) = (0.0, usize::from(!mapping::agree(names, names)));
    for (own, other) in &contexts {
        let all = own.iter().flat_map(|&a| other.iter().map(move |&b| (a, b)));
        let compared =
            all.map(|(a, b)| Compared::new(&original.routine.statements[a].tree, &site.routine.statements[b].tree));
        let Some(mut best) = compared.max_by(|a, b| a.similarity(a.roots()).total_cmp(&b.similarity(b.roots()))) else {
            sum += f32::from(own.is_empty() && other.is_empty());
            continue;
        };
        let similarity = best.similarity(best.roots());
        let theirs = mapping::names(best.trees, &best.pairs(best.roots()));
        if !mapping::agree(names, &theirs) {
            conflicts += 1;
            continue;
        }
        sum += similarity;
        if similarity >= ALIKE {
            names.extend(theirs);
        }
    }
    evidence[Signal::Definitions] = sum / contexts.len() as f32;
    evidence[Signal::Disagrees] = (conflicts > 0).into();
    let sentence = match (evidence[Signal::Definitions] >= ALIKE, has_definitions) {
        _ if conflicts > 0 => "Its context pairs the variables in another way than the statement does.",
        (true, true) => "Its variables get their values in the same way.",
        (false, true) => "Its variables get their values in another way.",
        (true, false) => "What comes before it is alike.",
        (false, false) => "What comes before it differs.",
    };
    reasons.push(sentence.into());
}

/// The wider context: the statements around, the function and the file.
fn compare_surroundings(subject: &Subject, Candidate { site, evidence, reasons, .. }: &mut Candidate) {
    let original = &subject.site;
    let alike = |a: Option<&Statement>, b: Option<&Statement>| match (a, b) {
        (Some(a), Some(b)) => of_trees(&a.tree, &b.tree),
        (a, b) => f32::from(a.is_none() && b.is_none()),
    };
    let at = |offset| alike(original.neighbour(offset), site.neighbour(offset));
    let [own, other] = [original, site].map(|it| it.statement().parent.map(|at| &it.routine.statements[at]));
    evidence[Signal::Before] = (2.0 * at(-1) + at(-2)) / 3.0;
    evidence[Signal::After] = (2.0 * at(1) + at(2)) / 3.0;
    evidence[Signal::Parent] = alike(own, other);
    evidence[Signal::FixSide] = subject.fix.as_ref().and_then(|fix| fix.side).map_or(0.0, at);

    let is_same_block = site.shares_routine(original) && original.statement().parent == site.statement().parent;
    evidence[Signal::SameBlock] = is_same_block.into();
    if site.shares_file(original) {
        evidence[Signal::Near] = (1.0 - (site.line().abs_diff(original.line()) as f32).ln_1p() / 8.0).max(0.0);
    }
    evidence[Signal::FunctionName] = of_names(&original.routine.name, &site.routine.name);
    let [own, other] = [original, site].map(|it| it.routine.statements.len() as f32);
    evidence[Signal::FunctionSize] = own.min(other) / own.max(other);
    let [own, other] = [original, site].map(|it| it.file().path.to_string_lossy());
    evidence[Signal::FileName] = of_names(&own, &other);

    if evidence[Signal::Before].min(evidence[Signal::After]) >= ALIKE {
        reasons.push("The statements around it are alike.".into());
    }
    if site.shares_routine(original) {
        reasons.push("It is in the same function.".into());
    }
}
