//! `plansight plans list`, `show` and `search`.

use std::cmp::Reverse;

use anyhow::bail;
use plansight_model::plan::Plan;

use crate::commands::Outcome;
use crate::plans::Catalogue;
use crate::report::{Format, count, html, plans};

pub(super) fn list(catalogue: &Catalogue, family: Option<&str>, format: Format) -> anyhow::Result<Outcome> {
    let mut listed: Vec<_> = catalogue.library.plans.iter().collect();
    listed.sort_by_key(|plan| &plan.header.family);
    if let Some(family) = family {
        let mut families: Vec<_> = listed.iter().map(|plan| plan.header.family.as_str()).collect();
        families.dedup();
        if !families.contains(&family) {
            bail!("no family is named `{family}`; there are: {}", families.join(", "));
        }
        listed.retain(|plan| plan.header.family == family);
    }
    let listing = plans::Listing::new(catalogue, listed);
    match format {
        Format::Html => html::plans(&listing, count(listing.plans.len(), "plan"), catalogue)?,
        _ => format.print(&listing, plans::by_family)?,
    }
    Ok(Outcome::Done)
}

pub(super) fn show(catalogue: &Catalogue, name: &str, format: Format) -> anyhow::Result<Outcome> {
    let listing = plans::Listing::new(catalogue, [&catalogue.library.plans[catalogue.plan(name)?]]);
    match format {
        Format::Html => html::plans(&listing, name.into(), catalogue)?,
        _ => listing.plans.into_iter().try_for_each(|it| format.print(&it.with_source(), plans::show))?,
    }
    Ok(Outcome::Done)
}

pub(super) fn search(catalogue: &Catalogue, words: &[String], format: Format) -> anyhow::Result<Outcome> {
    let words: Vec<_> = words.iter().flat_map(|words| words.split_whitespace()).map(str::to_lowercase).collect();
    let score = |plan| words.iter().map(|word| relevance(plan, word)).sum::<Option<u32>>();
    let mut scored: Vec<_> = catalogue.library.plans.iter().filter_map(|plan| Some((score(plan)?, plan))).collect();
    scored.sort_by_key(|&(score, _)| Reverse(score));
    let listing = plans::Listing::new(catalogue, scored.into_iter().map(|(_, plan)| plan));
    if format == Format::Html {
        let title = format!("{} for \"{}\"", count(listing.plans.len(), "plan"), words.join(" "));
        return html::plans(&listing, title, catalogue).map(|()| Outcome::Done);
    }
    format.print(&listing, |out, listing| match listing.plans.is_empty() {
        true => writeln!(out, "No plan speaks of `{}`; try fewer words.", words.join(" ")),
        false => plans::table(out, &listing.plans, 0),
    })?;
    Ok(Outcome::Done)
}

/// How prominently a plan speaks of a word, if it does.
fn relevance(plan: &Plan, word: &str) -> Option<u32> {
    let has = |text: &str| text.to_lowercase().contains(word);
    let places = [
        (plan.name == word || plan.header.libc.as_deref() == Some(word), 16),
        (has(&plan.name), 8),
        (has(&plan.header.summary) || has(&plan.header.family), 4),
        (plan.forms.iter().any(|form| has(&form.comment) || has(&form.function.name)), 2),
        (plan.forms.iter().any(|form| form.signature.vocabulary.iter().any(|known| known.to_string() == *word)), 1),
    ];
    places.into_iter().find(|&(is_there, _)| is_there).map(|(_, score)| score)
}
