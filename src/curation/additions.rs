//! Adds a piece of code to a plan that exists: as a variant, a bug or a look-alike.

use anyhow::{anyhow, bail};
use plansight_drafting::{Draft, Manner};
use plansight_model::Name;
use plansight_model::normal::{ExprKind, Function, StmtKind};
use plansight_model::plan::{EXCEPTION_PREFIX, Plan};

use super::learning::{Proposal, Sample, Wish};
use super::writing;
use crate::plans::lint::Linter;
use crate::plans::{Catalogue, Effect, PlanFile};

/// How many ways of giving a draft a form's names are tried.
const MOST_NAMINGS: usize = 6;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Addition {
    Variant,
    Bug,
    Unlike,
}

/// The plan's file in the wished layer, or a new one there that extends it, with the code added.
pub fn add(catalogue: &Catalogue, sample: &Sample, wish: &Wish, addition: Addition) -> anyhow::Result<Proposal> {
    let (name, place) = (wish.name, sample.place());
    let plan = &catalogue.library.plans[catalogue.plan(name)?];
    let old = match catalogue.own_file(name, wish.layer) {
        Some(entry) if matches!(entry.effect, Effect::Broken(..) | Effect::Disables) => {
            bail!("{} is broken, or disables the plan; mend or remove it first", entry.path.display())
        }
        Some(entry) => entry.file().source.bytes.clone(),
        None => writing::layering("extends").into_bytes(),
    };
    let is_reported = sample.is_reported_as(name, &catalogue.library);
    let prefix = match addition {
        Addition::Variant if is_reported => {
            bail!("{place}: this is reported as `{name}` already, so it needs no variant")
        }
        Addition::Variant => "variant_",
        Addition::Bug => "bug_",
        Addition::Unlike if is_reported => EXCEPTION_PREFIX,
        Addition::Unlike => "unlike_",
    };
    let texts: Vec<_> = catalogue.files(name).iter().map(|it| it.file().text()).collect();
    let function = format!("{prefix}{}", sample.definition.name);
    let mut functions = [function.clone()].into_iter().chain((2..).map(|number| format!("{function}_{number}")));
    let function = functions.find(|it| texts.iter().all(|text| !text.contains(&format!("{it}(")))).unwrap_or_default();

    let mut drafts: Vec<_> = sample.drafts(Manner::keeping_callees())?.collect();
    if addition == Addition::Unlike {
        // An exception should rule out as little as it can.
        drafts.reverse();
        drafts.rotate_left(1);
    }
    let drafts = drafts.into_iter().flat_map(|draft| match addition {
        Addition::Unlike => vec![draft],
        _ => namings(plan, &draft).into_iter().chain([draft]).collect(),
    });
    let known: Vec<_> = Linter::new(catalogue).problems_of(name).into_iter().map(|it| it.message).collect();
    let mut seen = Vec::new();
    let proposals = drafts.filter_map(|draft| {
        let comment = match (wish.summary, addition) {
            (Some(summary), _) => writing::comment(summary),
            (_, Addition::Variant) => own_sentence(plan, &draft).map(|it| writing::comment(&it)).unwrap_or_default(),
            (_, Addition::Bug) => {
                writing::comment(&format!("Makes the mistake that `{}` once made.", sample.definition.name))
            }
            (_, Addition::Unlike) => writing::comment(&format!("As in `{}`, at {place}.", sample.definition.name)),
        };
        let bytes = writing::with_function(&old, &comment, &draft.text(&function, &String::from_utf8_lossy(&old)));
        seen.push((!seen.contains(&bytes)).then(|| bytes.clone())?);
        let file = PlanFile::named(name, wish.path, bytes);
        let is_reported = || sample.is_reported_as(name, &catalogue.with(wish.layer, file.clone()).library);
        (addition == Addition::Bug || is_reported() == (addition == Addition::Variant)).then(|| {
            let mut proposal = Proposal::new(catalogue, wish.layer, file);
            proposal.problems.retain(|it| !known.contains(&it.message));
            proposal
        })
    });
    Proposal::best(proposals).ok_or_else(|| match addition {
        Addition::Unlike => anyhow!("{place}: no draft of this code rules it out; name just the lines that are reported as `{name}`"),
        _ => anyhow!(
            "{place}: even with a draft of it, this code is not reported as `{name}`, whose header may rule it out; learn it under a new name"
        ),
    })
}

/// The draft with the names of each form that it has enough parameters for. A bug is compared with a form, and a
/// variant shares its sentence and its shapes, by these names.
fn namings<'a>(plan: &Plan, draft: &Draft<'a>) -> Vec<Draft<'a>> {
    let own = draft.parameters();
    let mut all = Vec::new();
    for function in plan.forms.iter().map(|it| &it.function) {
        let mut ways: Vec<Vec<(usize, Name)>> = vec![Vec::new()];
        for wanted in function.parameters.iter().map(|&var| &function.variables[var]) {
            let longer = |way: Vec<(usize, Name)>| {
                let is_free =
                    |&at: &usize| own[at].1 == wanted.ty.element().is_some() && way.iter().all(|it| it.0 != at);
                (0..own.len())
                    .filter(is_free)
                    .map(|at| [&way[..], &[(at, wanted.name.clone())]].concat())
                    .collect::<Vec<_>>()
            };
            ways = ways.into_iter().flat_map(longer).take(MOST_NAMINGS).collect();
        }
        all.extend(ways.iter().map(|way| (own.len() - way.len(), draft.renamed(way, result(function)))));
    }
    all.sort_by_key(|(spare, _)| *spare);
    all.into_iter().map(|(_, draft)| draft).take(MOST_NAMINGS).collect()
}

/// The variable that a form returns.
fn result(function: &Function) -> Option<&Name> {
    function.statements.iter().rev().find_map(|statement| match statement.kind {
        StmtKind::Return(Some(value)) => match function.expressions[value].kind {
            ExprKind::Var(var) => Some(&function.variables[var].name).filter(|it| !it.is_empty()),
            _ => None,
        },
        _ => None,
    })
}

/// A sentence for a variant that lacks some role of the summary.
fn own_sentence(plan: &Plan, draft: &Draft) -> Option<String> {
    let summary = &plan.header.summary;
    let missing: Vec<_> = summary.split(['{', '}']).skip(1).step_by(2).filter(|it| !draft.has_role(it)).collect();
    let in_words =
        |text: String, role: &&str| text.replace(&format!("{{{role}}}"), &format!("the {}", role.replace('_', " ")));
    let sentence = missing.iter().fold(summary.clone(), in_words);
    match draft.parameters().first() {
        _ if missing.is_empty() => None,
        Some((first, _)) if !sentence.contains('{') => {
            Some(format!("{}, from {{{first}}}.", sentence.trim_end_matches('.')))
        }
        _ => Some(sentence),
    }
}
