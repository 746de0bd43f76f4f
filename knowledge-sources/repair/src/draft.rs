//! Versions of the program.

use std::sync::Arc;

use plansight_blackboard::{Board, Fact, FactId, Posts};
use plansight_model::source::SourceFile;
use plansight_model::syntax::{ProgramFile, Unit};

use crate::editing::history::{self, Step};
use crate::trying::stage::Stage;

/// A patch with more would fit its tests by chance.
const MAX_WILD_STEPS: usize = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// If it fails tests, more edits are looked for.
    Search,
    /// It is a passing draft less one step.
    Shrink,
    /// It is a passing draft with its edits carried to siblings.
    Spread,
}

pub struct Draft {
    pub steps: Vec<Step>,
    /// Those that no step changes are the original's.
    pub files: Vec<Arc<SourceFile>>,
    pub purpose: Purpose,
    /// How far down the search's list of things to try it stood, for reasons other than its tests.
    pub handicap: f32,
}

impl Draft {
    pub fn new(board: &Board, stage: &Stage, steps: Vec<Step>, purpose: Purpose) -> Self {
        let file = |(index, original): (usize, &Arc<SourceFile>)| match steps.iter().any(|it| it.file == index) {
            true => Arc::new(SourceFile::new(&original.path, history::text(&original.bytes, &steps, index))),
            false => original.clone(),
        };
        let files = stage.files.iter().map(|it| &board[it.unit].file).enumerate().map(file).collect();
        Self { steps, files, purpose, handicap: 0.0 }
    }

    pub fn has_text_of(&self, other: &Self) -> bool {
        self.files.iter().zip(&other.files).all(|(a, b)| Arc::ptr_eq(a, b) || a.bytes == b.bytes)
    }

    pub fn is_new(&self, board: &Board) -> bool {
        board.all::<Self>().all(|(_, other)| !self.has_text_of(other))
    }

    /// Also asks for its changed files to be parsed.
    pub fn post(self, posts: &mut Posts, basis: &[FactId]) {
        let changed: Vec<_> = self.changed().map(|(_, file)| ProgramFile(file.clone())).collect();
        let id = posts.post(self, basis);
        changed.into_iter().for_each(|file| _ = posts.post(file, &[id.any()]));
    }

    pub fn changed(&self) -> impl Iterator<Item = (usize, &Arc<SourceFile>)> {
        self.files.iter().enumerate().filter(|&(index, _)| self.steps.iter().any(|it| it.file == index))
    }

    /// `None` until they are all parsed.
    pub fn units<'a>(&self, board: &'a Board, stage: &Stage) -> Option<Vec<&'a Unit>> {
        let mut units: Vec<_> = stage.files.iter().map(|it| &board[it.unit]).collect();
        for (index, file) in self.changed() {
            units[index] = board.all::<Unit>().rfind(|(_, unit)| Arc::ptr_eq(&unit.file, file))?.1;
        }
        Some(units)
    }

    pub fn cost(&self) -> f32 {
        self.steps.iter().map(|it| it.cost).sum()
    }

    pub fn wild_steps(&self) -> usize {
        self.steps.iter().filter(|it| it.schema.is_wild()).count()
    }

    pub fn may_be_wilder(&self) -> bool {
        self.wild_steps() < MAX_WILD_STEPS
    }

    pub fn size(&self) -> usize {
        self.steps.iter().map(|it| it.size).sum()
    }
}

impl Fact for Draft {
    fn describe(&self, _: &Board) -> String {
        let sentences: Vec<_> = self.steps.iter().map(|it| it.sentence.as_str()).collect();
        if sentences.is_empty() { "the program as it is".into() } else { format!("draft: {}", sentences.join(" ")) }
    }
}
