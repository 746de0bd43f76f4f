//! Near misses, each beside its plan and with its edit.

use askama::Template;
use plansight_model::syntax::Definition;
use plansight_parser::Project;

use super::Frame;
use super::atlas::{Atlas, Spot};
use super::diff::{Diff, Side};
use super::marks::{Kind, Mark};
use crate::checking::{Check, Finding};
use crate::plans::Catalogue;
use crate::report::check::summary;

#[derive(Template)]
#[template(path = "check.html")]
struct Page<'a> {
    frame: Frame,
    check: &'a Check,
    findings: Vec<(&'a Finding, Spot, Diff)>,
}

pub fn check(check: &Check, all: &[Definition], project: &Project, catalogue: &Catalogue) -> anyhow::Result<()> {
    let mut atlas = Atlas::new(catalogue);
    let findings = check.findings.iter().zip(1..).map(|(it, number)| (it, mark(it, number, &mut atlas), edit(it)));
    let findings = findings.collect();
    atlas.survey(project, all);
    let frame = Frame::new("check", summary(check).trim_end_matches('.').into(), atlas);
    super::print(&Page { frame, check, findings })
}

fn mark(finding: &Finding, number: usize, atlas: &mut Atlas) -> Spot {
    let Finding { source, plan, counterexample, happens, should, .. } = finding;
    let (line, end_line) = source.lines(finding.extent.join(finding.at)).into_inner();
    let input = if counterexample.is_empty() { "Here".into() } else { format!("With `{counterexample}`,") };
    let mark = Mark {
        kind: Kind::Suspect,
        label: format!("nearly {plan}"),
        function: finding.function.clone(),
        line,
        end_line,
        focus: Some(finding.line),
        sentence: finding.message.clone(),
        notes: vec![
            format!("At line {}, {}.", finding.line, finding.difference),
            format!("{input} {happens}, but {should}."),
        ],
        plan: atlas.matched(plan, &finding.form, &finding.roles),
        more: Some(format!("#finding-{number}")),
        ..Mark::default()
    };
    let sheet = atlas.sheet(source);
    sheet.underlined.push(finding.at);
    sheet.add(mark)
}

fn edit(finding @ Finding { source, .. }: &Finding) -> Diff {
    let lines = source.lines(finding.touched());
    let whole = source.line_span(*lines.start()).join(source.line_span(*lines.end()));
    let edited = plansight_rewrite::apply(&source.bytes, finding.edits());
    let after = source.bytes.len() - whole.end as usize;
    let new = String::from_utf8_lossy(&edited[whole.start as usize..edited.len() - after]);
    Diff::between(&source.text(whole), &new, *lines.start(), 1)
}
