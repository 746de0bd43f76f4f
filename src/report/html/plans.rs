//! The catalogue: plans by family, and a page for each.

use askama::Template;
use plansight_model::Name;
use plansight_model::plan::Header;
use rustc_hash::FxHashSet;

use super::Frame;
use super::atlas::{Atlas, Spot, page_link};
use super::marks::Kind;
use crate::plans::Catalogue;
use crate::report::count;
use crate::report::plans::{Entry, Listing};

#[derive(Template)]
#[template(path = "plans.html")]
struct Page<'a> {
    frame: Frame,
    /// In the order of each one's first plan.
    families: Vec<(&'a Name, Vec<Described<'a>>)>,
    /// Only these have a page to link to.
    listed: FxHashSet<&'a str>,
}

struct Described<'a> {
    entry: &'a Entry<'a>,
    parts: Vec<Part>,
}

/// A function of a plan's file.
struct Part {
    kind: Kind,
    label: String,
    name: Name,
    sentence: String,
    spot: Spot,
}

/// `title` says how the plans were chosen.
pub fn plans(listing: &Listing, title: String, catalogue: &Catalogue) -> anyhow::Result<()> {
    let (mut atlas, mut families) = (Atlas::new(catalogue), Vec::<(_, Vec<_>)>::new());
    for entry in &listing.plans {
        let described = Described { entry, parts: parts(entry, catalogue, &mut atlas) };
        match families.iter_mut().rfind(|(name, _)| *name == &entry.header.family) {
            Some((_, members)) => members.push(described),
            None => families.push((&entry.header.family, vec![described])),
        }
    }
    atlas.survey_plans();
    let listed = listing.plans.iter().map(|entry| entry.id.as_str()).collect();
    super::print(&Page { frame: Frame::new("plans", title, atlas), families, listed })
}

/// Its forms, then its bugs, then the rest.
fn parts(entry: &Entry, catalogue: &Catalogue, atlas: &mut Atlas) -> Vec<Part> {
    let plan = catalogue.library.find(entry.id).map(|id| &catalogue.library.plans[id]);
    let forms = || plan.iter().flat_map(|plan| plan.forms.iter().chain(&plan.bugs));
    let mut parts = Vec::new();
    for sheet in atlas.plan_sheets(entry.id) {
        parts.extend(sheet.marks.iter().enumerate().map(|(index, mark)| {
            let form = forms().find(|it| it.function.name == mark.function && !it.comment.is_empty());
            let sentence = form.map_or(mark.sentence.clone(), |it| roles_as_code(&it.comment));
            Part {
                kind: mark.kind,
                label: mark.label.clone(),
                name: mark.function.clone(),
                sentence,
                spot: sheet.spot(index),
            }
        }));
    }
    parts.sort_by_key(|it| (it.kind != Kind::Plan, it.kind != Kind::Suspect));
    parts
}

pub fn summary(header: &Header) -> String {
    roles_as_code(&header.summary)
}

fn roles_as_code(sentence: &str) -> String {
    sentence.replace(['{', '}'], "`")
}
