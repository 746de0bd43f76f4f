//! One file's analysis, kept up with its text.
//!
//! Each step is spared where its inputs are the same. Headers are indexed again only if the includes or the headers
//! change. A function is parsed again only if its text, a callee's or anything outside the bodies has changed. Its board
//! is run again only if that gives other trees. The critic alone reads more: it weighs a token against the whole file.
//! So once typing pauses, every function is checked again.

use std::ops::RangeInclusive;
use std::sync::Arc;

use plansight_library::Key;
use plansight_model::Name;
use plansight_model::source::SourceFile;
use plansight_model::syntax::{Definition, ExprKind, Parsed};
use plansight_parser::Project;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::fingerprint;
use super::study::{Flaw, Origin, Study, Team};
use crate::recognition::{Apart, StepKind, contained};

/// The critic takes too long over a function with more expressions than this to be run at each keystroke.
const MOST_EXPRESSIONS: usize = 2000;

/// A longer function is seldom a helper, and is not worth parsing twice.
const HELPER_BYTES: usize = 2000;

/// How far an analysis has come since the last edit.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    /// What has changed has been analysed, but long functions have not been checked.
    Typing,
    Paused,
    /// It says what the commands would.
    Settled,
}

#[derive(Default)]
pub struct Analysis {
    /// Of all that lies outside the bodies of the file's functions, headers included.
    frame: Option<Key>,
    slots: Vec<Slot>,
    /// Studies that may serve again, by their text and trees. They are dropped when every slot is filled.
    spare: FxHashMap<Key, Arc<Study>>,
}

struct Slot {
    definition: Definition,
    text: Key,
    reading: Option<Reading>,
    /// The last study of a function of this name, whatever its text was.
    earlier: Option<Arc<Study>>,
}

struct Reading {
    /// Of its text and trees.
    key: Key,
    /// The functions that it and its helpers name.
    callees: FxHashSet<Name>,
    study: Arc<Study>,
}

/// What is known of a file. Lines count from 0.
#[derive(Default)]
pub struct Results {
    pub functions: Vec<Function>,
    pub flaws: Vec<Flaw>,
}

#[derive(PartialEq)]
pub struct Function {
    pub name: Name,
    pub lines: RangeInclusive<u32>,
    pub steps: Vec<Step>,
}

/// One line of an outline. The steps of a step follow it, one level deeper.
#[derive(PartialEq)]
pub struct Step {
    pub is_call: bool,
    pub depth: usize,
    pub lines: RangeInclusive<u32>,
    pub sentence: String,
    pub plan: Option<Name>,
    pub libc: Option<Name>,
    pub roles: Vec<(Name, String)>,
}

impl Analysis {
    /// Takes up the first file of a project. `headers` is a hash of the others.
    pub fn revise(&mut self, project: &Project, headers: Key) {
        let frame = Some(Key::of((project.frame(0), headers)));
        let slot =
            |definition| Slot { text: fingerprint::of_text(&definition), definition, reading: None, earlier: None };
        let old = std::mem::replace(&mut self.slots, project.definitions(0).into_iter().map(slot).collect());
        let is_same_frame = std::mem::replace(&mut self.frame, frame) == frame;

        let pairs = old.iter().zip(&self.slots).filter(|(old, new)| is_same_frame && old.text != new.text);
        // Until typing pauses, a helper that cannot be read is to its callers what it was.
        let is_half_typed = |it: &Definition| {
            it.span.range().len() <= HELPER_BYTES && project.parse(it).is_ok_and(|it| !it.function.skipped.is_empty())
        };
        let edited = pairs.map(|(_, new)| &new.definition).filter(|it| !is_half_typed(it));
        let edited: FxHashSet<_> = edited.map(|it| it.name.clone()).collect();
        let mut by_name = FxHashMap::default();
        for (index, Slot { definition, text, reading, earlier }) in old.into_iter().enumerate() {
            by_name.extend(
                reading.as_ref().map(|it| it.study.clone()).or(earlier).map(|it| (definition.name.clone(), it)),
            );
            match reading {
                Some(it) if is_same_frame && text == self.slots[index].text && it.callees.is_disjoint(&edited) => {
                    self.slots[index].reading = Some(it);
                }
                Some(it) => drop(self.spare.insert(it.key, it.study)),
                None => {}
            }
        }
        for slot in self.slots.iter_mut().filter(|slot| slot.reading.is_none()) {
            slot.earlier = by_name.get(&slot.definition.name).cloned();
        }
    }

    /// `None` while some function has no results.
    pub fn stage(&self) -> Option<Stage> {
        self.slots.iter().map(Slot::stage).min().unwrap_or(Some(Stage::Settled))
    }

    /// Works towards a stage, until it is interrupted.
    pub fn advance(&mut self, goal: Stage, project: &Project, team: &Team) {
        let mut due: Vec<_> = self.slots.iter_mut().filter(|slot| slot.stage() < Some(goal)).collect();
        due.par_iter_mut().with_max_len(1).filter(|_| !team.is_interrupted()).for_each(|slot| {
            let reading = contained(|| slot.read(project, team, &self.spare)).unwrap_or_else(|_| Some(slot.unread()));
            if reading.is_some() {
                (slot.reading, slot.earlier) = (reading, None);
            }
        });
        if self.stage().is_some() {
            self.spare = FxHashMap::default();
        }
    }

    pub fn results(&self, team: &Team) -> Results {
        let studied =
            self.slots.iter().filter_map(|slot| Some((slot.definition.clone(), &*slot.reading.as_ref()?.study)));
        let (all, studies): (Vec<_>, Vec<_>) = studied.unzip();
        let each: Vec<_> = studies.iter().map(|study| study.outline.as_ref()).collect();
        let mut results = Results::default();
        for ((definition, study), outline) in all.iter().zip(studies).zip(Apart::outlines(&all, &each, team.library)) {
            let moved = study.distance_to(definition);
            let plans = study.outline.iter().flat_map(|it| &it.function().plans);
            let roles: FxHashMap<_, _> = plans.map(|it| (&it.sentence, &it.roles)).collect();
            let steps = outline.into_iter().map(|it| Step {
                is_call: it.kind == StepKind::Call,
                depth: it.depth,
                lines: it.line.saturating_add_signed(moved - 1)..=it.end_line.saturating_add_signed(moved - 1),
                roles: roles.get(&it.sentence).map(|&roles| roles.clone().into_iter().collect()).unwrap_or_default(),
                sentence: it.sentence,
                plan: it.plan,
                libc: it.libc,
            });
            let (line, end_line) = definition.file.lines(definition.span).into_inner();
            let (name, lines) = (definition.name.clone(), line - 1..=end_line - 1);
            results.functions.push(Function { name, lines, steps: steps.collect() });
            results.flaws.extend(study.flaws.iter().map(|flaw| flaw.moved_by(moved)));
        }
        results
    }
}

impl Slot {
    fn stage(&self) -> Option<Stage> {
        let study = &self.reading.as_ref()?.study;
        Some(match study.origin {
            Origin::Deferred => Stage::Typing,
            Origin::Critic if Arc::<SourceFile>::ptr_eq(&study.definition.file, &self.definition.file) => {
                Stage::Settled
            }
            Origin::Critic | Origin::HalfTyped => Stage::Paused,
        })
    }

    /// An empty slot gets the quickest reading, and a filled one the fullest. `None` if it was interrupted.
    fn read(&self, project: &Project, team: &Team, spare: &FxHashMap<Key, Arc<Study>>) -> Option<Reading> {
        let Ok(parsed) = project.parse(&self.definition) else { return Some(self.unread()) };
        let (key, callees) = (Key::of((self.text, fingerprint::of_trees(&parsed))), callees(&parsed));
        if let Some(study) = spare.get(&key).filter(|_| self.reading.is_none()) {
            return Some(Reading { key, callees, study: study.clone() });
        }
        let (function, nothing) = (&parsed.function, Study::empty(&self.definition));
        let carried = match self.earlier.as_deref() {
            Some(earlier) if !function.skipped.is_empty() => Some((earlier, Origin::HalfTyped)),
            earlier if self.reading.is_none() && function.expressions.len() > MOST_EXPRESSIONS => {
                Some((earlier.unwrap_or(&nothing), Origin::Deferred))
            }
            _ => None,
        };
        let study = team.study(&self.definition, parsed, carried)?;
        Some(Reading { key, callees, study: Arc::new(study) })
    }

    fn unread(&self) -> Reading {
        Reading { key: self.text, callees: FxHashSet::default(), study: Arc::new(Study::empty(&self.definition)) }
    }
}

fn callees(parsed: &Parsed) -> FxHashSet<Name> {
    let expressions = [&parsed.function].into_iter().chain(&parsed.helpers).flat_map(|it| &it.expressions);
    expressions
        .filter_map(|it| if let ExprKind::Function(name) = &it.kind { Some(name.clone()) } else { None })
        .collect()
}
