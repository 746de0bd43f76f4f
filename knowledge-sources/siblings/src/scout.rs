//! Chooses the files of a large project that are worth parsing for siblings.

use std::sync::Arc;

use bumpalo::Bump;
use memchr::memmem::Finder;
use plansight_model::siblings::SiblingsWanted;
use plansight_model::source::SourceFile;
use plansight_text::{Kind, plain_tokens};
use rayon::prelude::*;

use crate::likeness::of_names;

/// About so many lines are parsed for one statement. Bytes would differ with what ends the lines.
const BUDGET: usize = 40_000;

/// The statement's own file, and those that have the most of its rarer names. Of a small project, all.
pub fn worth_reading<'f>(wanted: &SiblingsWanted, files: &'f [Arc<SourceFile>]) -> Vec<&'f Arc<SourceFile>> {
    let SiblingsWanted { file: own, span, .. } = wanted;
    let arena = Bump::new();
    // New code stands between two statements, and may belong to either.
    let (lines, margin) = (own.lines(*span), if span.range().is_empty() { 2 } else { 0 });
    let around = own.line_span(lines.start().saturating_sub(margin)).join(own.line_span(lines.end() + margin));
    let tokens = plain_tokens(&own.bytes[around.range()], &arena);
    let mut names: Vec<_> =
        tokens.iter().filter(|it| it.kind == Kind::Name && it.text.len() > 2).map(|it| it.text).collect();
    names.sort_unstable();
    names.dedup();

    let mut scores: Vec<_> =
        files.iter().map(|it| of_names(&own.path.to_string_lossy(), &it.path.to_string_lossy())).collect();
    for name in names.into_iter().map(Finder::new) {
        let holders: Vec<_> =
            (0..files.len()).into_par_iter().filter(|&at| name.find(&files[at].bytes).is_some()).collect();
        let rarity = (files.len() as f32 / holders.len() as f32).ln();
        holders.into_iter().for_each(|at| scores[at] += rarity);
    }
    let mut order: Vec<_> = (0..files.len()).collect();
    order.sort_by(|&a, &b| {
        (files[b].path == own.path).cmp(&(files[a].path == own.path)).then(scores[b].total_cmp(&scores[a]))
    });
    let mut spent = 0;
    let is_affordable = |file: &&Arc<SourceFile>| {
        let before = spent;
        spent += if file.path == own.path { 0 } else { file.line(file.bytes.len() as u32) as usize };
        before < BUDGET
    };
    order.into_iter().map(|at| &files[at]).take_while(is_affordable).collect()
}
