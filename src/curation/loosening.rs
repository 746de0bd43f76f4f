//! One example cannot say which of its parts are the job. The code around it can: they are the ones that recur.

use std::sync::Arc;

use plansight_drafting::{Draft, Liberty, Manner};
use plansight_model::syntax::Definition;
use plansight_parser::Project;

use super::fitting::Sample;
use super::writing;
use crate::plans::{Catalogue, Entry, Layer, PlanFile};
use crate::recognition::{Request, recognise};

/// A draft, and what it lacks of its example.
pub struct Loosened<'a> {
    pub draft: Draft<'a>,
    pub losses: Vec<&'static str>,
}

/// The drafts of a loop that match both it and code in another file, the closest first. There are none if there is
/// no choice to make.
pub fn recurring<'a>(sample: &Sample<'a>, project: &Project, all: &[Definition]) -> Vec<Loosened<'a>> {
    let inner = sample.excerpt.inner_loop().map(|excerpt| (Sample { excerpt, ..*sample }, Some("its outer loop")));
    let mut drafts = Vec::new();
    for (sample, loss) in [(sample.clone(), None)].into_iter().chain(inner).filter(|it| it.0.excerpt.anchor().is_some())
    {
        for (_, draft) in sample.fitting_drafts("draft", Manner::free()).into_iter().flatten() {
            let taken = Liberty::ALL.into_iter().filter(|&it| draft.manner().takes(it)).map(Liberty::loss);
            drafts.push(Loosened { losses: loss.into_iter().chain(taken).collect(), draft });
        }
    }
    if drafts.iter().all(|it| it.losses.is_empty()) {
        return Vec::new();
    }
    drafts.sort_by_key(|it| it.losses.len());

    // Each is a special case of those after it, so that code is reported as the closest that it matches.
    let names: Vec<_> = (0..drafts.len()).map(|number| format!("draft-{number}")).collect();
    let entries = drafts.iter().zip(&names).enumerate().map(|(number, (it, name))| {
        let looser: Vec<_> = names[number + 1..].iter().map(String::as_str).collect();
        let text = writing::plan("A draft.", "", &looser, &[], &it.draft.text("plan", ""));
        Arc::new(Entry::compiled(Layer::Project, PlanFile::named(name, name.as_ref(), text)))
    });
    // Code in the same file is too often a copy.
    let elsewhere: Vec<_> = (0..all.len()).filter(|&it| all[it].file.path != sample.definition.file.path).collect();
    let library = &Catalogue::of(entries.collect()).library;
    let found = recognise(project, library, all, &elsewhere, Request::default(), || ()).functions;
    let recurs = |name: &String| found.iter().flat_map(|it| &it.plans).any(|it| it.plan == *name);
    drafts.into_iter().zip(&names).filter(|(_, name)| recurs(name)).map(|(draft, _)| draft).collect()
}
