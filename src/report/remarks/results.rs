//! What each kind of result has to say of places in the code.

use std::collections::BTreeMap;
use std::sync::Arc;

use plansight_library::Library;
use plansight_model::Name;
use plansight_model::source::{SourceFile, Span};
use plansight_rewrite::Edit;

use super::{FileEdit, Level, Place, Remark, Remarks};
use crate::report::{self, count};
use crate::{Check, Finding, FoundSibling, LocatedChunk, Location, Repair, RepairPatch, SiblingReport};

const SUSPECT: (&str, &str) = ("suspect", "Code that the failing tests point to.");
const PATCH: (&str, &str) = ("patch", "A change that makes every test pass, which does not make it correct.");
const SIBLING: (&str, &str) = ("sibling", "Code that likely needs the same change as another place.");

fn only((id, text): (&str, &str)) -> BTreeMap<Name, String> {
    [(id.into(), text.into())].into()
}

impl Remarks {
    pub fn of_check(check: &Check, library: &Library) -> Self {
        let remark = |it: &Finding| {
            let input = (!it.counterexample.is_empty()).then(|| format!("Input: `{}`", it.counterexample));
            let result = format!("Result: {}, but {}.", it.happens, it.should);
            Remark {
                rule: it.plan.clone(),
                level: Level::Warning,
                place: Place::of(&it.source, it.at),
                function: it.function.clone(),
                message: format!("{} Here {}.", it.message, it.difference),
                details: [format!("Plan: {}", it.sentence)].into_iter().chain(input).chain([result]).collect(),
                fix: vec![FileEdit { source: it.source.clone(), replacements: it.edits() }],
            }
        };
        let rule = |it: &Finding| {
            let summary = library.plans[library.find(&it.plan)?].header.summary.replace(['{', '}'], "`");
            Some((it.plan.clone(), format!("One edit from the plan {}. {summary}", it.plan)))
        };
        let unread = check.unparsed.iter().chain(&check.crashed);
        Self {
            summary: report::check::summary(check),
            remarks: check.findings.iter().map(remark).collect(),
            rules: check.findings.iter().filter_map(rule).collect(),
            caveats: unread.map(|it| format!("`{}:{}` was not checked: {}", it.file, it.line, it.cause)).collect(),
        }
    }

    /// A remark for the worst statement of each of the first `chunks`.
    pub fn of_location(location: &Location, chunks: usize) -> Self {
        let remark = |chunk: &LocatedChunk| {
            let worst = &chunk.statements[0];
            let plan = chunk.sentence.as_ref().map(|it| format!("Plan: {it}"));
            let (rank, failing, passing) = (chunk.rank, worst.failing, worst.passing);
            Remark {
                rule: SUSPECT.0.into(),
                level: if chunk.rank == 1 { Level::Warning } else { Level::Note },
                place: Place::of(&worst.source, worst.span),
                function: chunk.function.clone(),
                message: format!("Suspect {rank}: {failing} failing and {passing} passing tests run this."),
                details: plan.into_iter().chain(chunk.reasons.iter().cloned()).collect(),
                fix: Vec::new(),
            }
        };
        Self {
            summary: report::locate::verdict(&location.tests) + ".",
            remarks: location.chunks.iter().take(chunks).map(remark).collect(),
            rules: only(SUSPECT),
            caveats: location.caveats.clone(),
        }
    }

    pub fn of_repair(repair: &Repair, caveats: Vec<String>) -> Self {
        let remark = |(number, patch): (usize, &RepairPatch)| {
            let fix: Vec<_> = patch.files.iter().map(|[old, new]| difference(old, new)).collect();
            Some(Remark {
                rule: PATCH.0.into(),
                level: if number == 0 { Level::Warning } else { Level::Note },
                place: Place::of(&fix.first()?.source, fix[0].replacements.first()?.span),
                function: Name::default(),
                message: Vec::from_iter(patch.edits.iter().map(|it| it.sentence.as_str())).join(" "),
                details: Vec::new(),
                fix,
            })
        };
        let passes = || format!("{} {}", report::repair::success(repair), report::repair::CAUTION);
        Self {
            summary: if repair.patches.is_empty() { report::repair::failure(repair) } else { passes() },
            remarks: repair.patches.iter().enumerate().filter_map(remark).collect(),
            rules: only(PATCH),
            caveats,
        }
    }

    pub fn of_siblings(found: &SiblingReport) -> Self {
        let remark = |FoundSibling { place, origin, reasons, fixed, .. }: &FoundSibling| {
            let origin = &found.origins[*origin];
            let fixed = fixed.iter().filter(|it| !it.is_empty()).map(|it| format!("With the same fix: `{it}`"));
            let (file, code) = (place.file.clone(), place.code.clone());
            Remark {
                rule: SIBLING.0.into(),
                level: Level::Warning,
                place: Place { file, line: place.line, end_line: place.end_line, code, bytes: None },
                function: place.function.clone(),
                message: format!("This likely needs the same change as `{}:{}`.", origin.file, origin.line),
                details: fixed.chain(reasons.iter().cloned()).collect(),
                fix: Vec::new(),
            }
        };
        Self {
            summary: format!("{} likely in need of the same change.", count(found.siblings.len(), "other place")),
            remarks: found.siblings.iter().map(remark).collect(),
            rules: only(SIBLING),
            caveats: Vec::new(),
        }
    }
}

/// The runs of lines that differ, each without the bytes that it starts and ends with on both sides.
fn difference(old: &Arc<SourceFile>, new: &SourceFile) -> FileEdit {
    let [before, after] = [&**old, new].map(|it| Vec::from_iter(it.bytes.split_inclusive(|&byte| byte == b'\n')));
    let hunks = similar::capture_diff_slices(similar::Algorithm::Myers, &before, &after);
    let replacement = |hunk: &similar::DiffOp| {
        let start: usize = before[..hunk.old_range().start].iter().map(|line| line.len()).sum();
        let (removed, added) = (before[hunk.old_range()].concat(), after[hunk.new_range()].concat());
        // A character of several bytes is not cut.
        let is_same = |(a, b): &(&u8, &u8)| a == b && a.is_ascii();
        let head = removed.iter().zip(&added).take_while(is_same).count();
        let tail = removed[head..].iter().rev().zip(added[head..].iter().rev()).take_while(is_same).count();
        Edit {
            span: Span::new(start + head, start + removed.len() - tail),
            text: added[head..added.len() - tail].to_vec(),
        }
    };
    let changed = hunks.iter().filter(|it| it.tag() != similar::DiffTag::Equal);
    FileEdit { source: old.clone(), replacements: changed.map(replacement).collect() }
}
