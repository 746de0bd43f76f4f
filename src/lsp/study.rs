//! One function's board, and what is kept of it.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};

use line_index::LineCol;
use plansight_blackboard::{Board, Budget, Scheduler, Stop};
use plansight_library::Library;
use plansight_model::Name;
use plansight_model::source::{SourceFile, Span};
use plansight_model::syntax::{Definition, Parsed};
use regex::{Captures, Regex};

use super::text::Moves;
use crate::checking::{self, Checker, Finding};
use crate::location::last::line_keys;
use crate::plans::Catalogue;
use crate::recognition::{self, Apart, Settings};

/// The knowledge sources. They are kept, as they learn their plans' ways on first use.
pub struct Team<'a> {
    pub library: &'a Library,
    recognising: Scheduler<'a>,
    checker: Checker<'a>,
    /// While this is set, they drop their work.
    pub interrupt: &'a AtomicBool,
}

/// What was found in a function, at the lines that it had then.
pub struct Study {
    pub definition: Definition,
    pub outline: Option<Apart>,
    pub flaws: Vec<Flaw>,
    pub origin: Origin,
}

/// Where a study's flaws come from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    Critic,
    /// From the study before, as the function is long.
    Deferred,
    /// From the study before, as a part of the function cannot be read for now.
    HalfTyped,
}

/// One of `check`'s findings.
#[derive(Clone)]
pub struct Flaw {
    pub finding: Arc<Finding>,
    /// How far down it has moved since it was found.
    moved: i32,
}

impl<'a> Team<'a> {
    pub fn new(catalogue: &'a Catalogue, interrupt: &'a AtomicBool) -> Self {
        let library = &catalogue.library;
        let recognising = recognition::team(library, Settings::default());
        Self { library, recognising, checker: Checker::interrupted_by(catalogue, interrupt), interrupt }
    }

    pub fn is_interrupted(&self) -> bool {
        self.interrupt.load(Ordering::Relaxed)
    }

    /// With `carried`, the flaws of an earlier study stand in for the critic's. `None` if it was interrupted.
    pub fn study(&self, definition: &Definition, parsed: Parsed, carried: Option<(&Study, Origin)>) -> Option<Study> {
        let mut board = Board::default();
        board.give(definition.clone());
        board.give(parsed);
        let budget = Budget { interrupt: Some(self.interrupt), ..recognition::budget(definition) };
        let stop = Some(self.recognising.run(&mut board, budget)).filter(|&stop| stop != Stop::Interrupted)?;
        let outline = Apart::read(definition, &board, stop, self.library);
        let (flaws, origin) = match carried {
            Some((earlier, origin)) => (earlier.flaws_left_in(definition), origin),
            None => {
                self.checker.examine(&mut board);
                let (findings, _) = checking::findings(definition, &board, self.library);
                (findings.into_iter().map(|it| Flaw { finding: Arc::new(it), moved: 0 }).collect(), Origin::Critic)
            }
        };
        (!self.is_interrupted()).then(|| Study { definition: definition.clone(), outline, flaws, origin })
    }
}

impl Study {
    /// Of a function that cannot be read.
    pub fn empty(definition: &Definition) -> Self {
        Self { definition: definition.clone(), outline: None, flaws: Vec::new(), origin: Origin::Critic }
    }

    /// How far down the function has moved, to be at `now`.
    pub fn distance_to(&self, now: &Definition) -> i32 {
        first_line(now) as i32 - first_line(&self.definition) as i32
    }

    /// The flaws on lines that a later text of the function has as they were.
    fn flaws_left_in(&self, now: &Definition) -> Vec<Flaw> {
        let then = &self.definition;
        if self.flaws.is_empty() {
            return Vec::new();
        }
        let keys = |it: &Definition| line_keys(&SourceFile::new("", &it.file.bytes[it.span.range()]));
        let moves = Moves::between(&keys(then), &keys(now));
        let follow = |flaw: &Flaw| {
            let touched = flaw.finding.touched();
            let [first, last] = flaw.place(touched).map(|it| it.line);
            let within = moves.of(first.checked_sub(first_line(then))?..=last - first_line(then))?;
            let moved = flaw.moved_by(within + self.distance_to(now));
            // Its columns must hold too.
            let text = |file: &'_ SourceFile, line: u32| file.bytes[file.line_span(line + 1).range()].to_vec();
            let lines = (first..=last).zip(moved.place(touched)[0].line..);
            lines.into_iter().all(|(old, new)| text(&then.file, old) == text(&now.file, new)).then_some(moved)
        };
        self.flaws.iter().filter_map(follow).collect()
    }
}

fn first_line(definition: &Definition) -> u32 {
    definition.file.line(definition.span.start) - 1
}

impl Flaw {
    pub fn moved_by(&self, lines: i32) -> Self {
        Self { finding: self.finding.clone(), moved: self.moved + lines }
    }

    pub fn plan(&self) -> &Name {
        &self.finding.plan
    }

    /// Where one of the finding's spans now starts and ends.
    pub fn place(&self, span: Span) -> [LineCol; 2] {
        let file = &self.finding.source;
        [span.start, span.end].map(|offset| {
            let line = file.line(offset);
            LineCol { line: (line - 1).saturating_add_signed(self.moved), col: offset - file.line_span(line).start }
        })
    }

    /// What the code does wrong, which may name a line.
    pub fn happens(&self) -> String {
        static LINE: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"line ([0-9]{1,9})").expect("it is well formed"));
        let moved = |it: &Captures| format!("line {}", it[1].parse::<i32>().unwrap_or_default() + self.moved);
        LINE.replace(&self.finding.happens, moved).into_owned()
    }
}
