//! Measures how a known fix fits a candidate: whether it can be made there, and whether it has been.

use plansight_model::source::Span;
use plansight_text::Kind;
use plansight_transfer::carry;

use crate::mapping::Names;
use crate::outline::{Site, Statement};
use crate::shortlist::Candidate;
use crate::signals::{Signal, share};
use crate::subject::{Fix, Subject, Word, Words, words};
use crate::tree::Sort;

pub fn measure(subject: &Subject, fix: &Fix, candidate: &mut Candidate) {
    let carries = carry(&candidate.sibling(subject, 0.0), fix.edit.span, &fix.edit.text).is_some();
    let (original, Candidate { site, evidence, names, .. }) = (&subject.site, candidate);
    evidence[Signal::TakesFix] = carries.into();
    evidence[Signal::HasFix] = share_present(fix, original, site, names);
    evidence[Signal::SameTokens] = holds(&site.words(), &fix.removed).into();

    let is_lost = |name: &[u8]| fix.removed.iter().any(|it| **it == *name) && fix.added.iter().all(|it| **it != *name);
    let lost = || original.tree().nodes.iter().filter(|it| is_lost(it.text.as_bytes()));
    evidence[Signal::Replaced] = lost().any(|it| it.sort.is_shared_name() && site.tree().names(&it.text)).into();
    evidence[Signal::SwapsLocal] = lost().any(|it| it.sort == Sort::Local).into();
    let (inserts, mut rest) = (fix.side.is_some(), fix.added.iter());
    evidence[Signal::Inserts] = inserts.into();
    evidence[Signal::Adds] = (!inserts && fix.removed.iter().all(|word| rest.any(|it| it == word))).into();

    let is_name = |word: &[u8]| word.first().is_some_and(u8::is_ascii_alphabetic) && Kind::of_word(word) == Kind::Name;
    let has = |site: &Site, word| memchr::memmem::find(&site.file().bytes[site.routine.span.range()], word).is_some();
    let needed = fix.added.iter().chain(&fix.removed).filter(|word| is_name(word) && has(original, word));
    evidence[Signal::HasNames] = share(needed.map(|word| has(site, word)));

    // What is owed on one way out of a function is owed on the others.
    let are_exits = site.shares_routine(original) && is_exit(original) && is_exit(site);
    evidence[Signal::Exit] = (inserts && carries && are_exits).into();
}

/// Whether it leaves, or the next statement of its block does.
fn is_exit(site: &Site) -> bool {
    let leaves = |it: &Statement| {
        let root = &it.tree.nodes[it.tree.root()];
        it.parent == site.statement().parent && root.sort == Sort::Keyword && matches!(&*root.text, "return" | "goto")
    };
    (0..2).filter_map(|offset| site.neighbour(offset)).any(leaves)
}

/// Of the pairs of tokens that a fix brings, the share that a site has: in the statement, or on the side where they go.
fn share_present(fix: &Fix, original: &Site, site: &Site, names: &Names) -> f32 {
    let around = |site: &Site| {
        let beside = fix.side.into_iter().flat_map(|side| [side, 2 * side]).filter_map(|offset| site.neighbour(offset));
        words(site.file(), beside.map(|it| it.span).fold(site.statement().span, Span::join))
    };
    let renamed = |word: &Word| -> Word {
        names.iter().find(|it| *it.0.as_bytes() == **word).map_or_else(|| word.clone(), |it| it.1.as_bytes().into())
    };
    let (had, has) = (around(original), around(site));
    let brought: Vec<_> = fix.added.windows(fix.added.len().clamp(1, 2)).filter(|it| !holds(&had, it)).collect();
    let present = brought.iter().filter(|pair| holds(&has, &pair.iter().map(renamed).collect::<Words>()));
    present.count() as f32 / brought.len().max(1) as f32
}

fn holds(code: &[Word], part: &[Word]) -> bool {
    !part.is_empty() && code.windows(part.len()).any(|it| it == part)
}
