//! One function under examination: its pieces, their symptoms, and the work that it may take.

use std::cell::{Cell, OnceCell};

use plansight_blackboard::Board;
use plansight_interpreter::subject::Scene;
use plansight_model::near_miss::NearMiss;
use plansight_model::normal::StmtKind;
use plansight_model::source::Span;
use plansight_model::syntax::Definition;

use crate::Critic;
use crate::edits::{self, Edit, Manner};
use crate::slips::Suspect;
use crate::standing::Found;
use crate::suspects::Suspects;
use crate::symptoms::{self, Effort, Examination, Kind, Symptom};
use crate::version::{Version, hull};

/// The work that one function may take, in statements of edited versions, and how much more for each of its own.
const WORK: usize = 60_000;
const WORK_PER_STATEMENT: usize = 100;
/// So many expressions and variables count as a statement, in a function that has little else.
const PARTS: usize = 32;
/// Around a statement outside any loop, so many on each side may be edited.
const NEIGHBOURS: usize = 3;
/// Each takes a look over the whole function.
const MOST_SCENES: usize = 1000;
const SMALL_FUNCTION: usize = 24;

pub(crate) struct Case<'a, 'c> {
    pub critic: &'a Critic<'c>,
    pub board: &'a Board,
    pub definition: &'a Definition,
    pub version: Version<'a>,
    /// The plans of the code as it was written.
    pub found: Vec<Found>,
    /// The symptoms that need no run.
    pub evident: Vec<Symptom>,
    /// The tokens that are out of place, once they are asked for.
    pub suspects: OnceCell<Vec<Suspect>>,
    work_left: Cell<usize>,
}

/// A piece of the function, with the symptoms that running it showed.
pub(crate) struct Piece<'a> {
    pub scene: Scene<'a>,
    pub span: Span,
    pub examination: Examination,
}

impl<'a, 'c> Case<'a, 'c> {
    pub fn new(critic: &'a Critic<'c>, board: &'a Board, definition: &'a Definition, version: Version<'a>) -> Self {
        let work_left = Cell::new(WORK + WORK_PER_STATEMENT * version.function.statements.len());
        Self {
            critic,
            board,
            definition,
            version,
            found: Found::all(board, critic.plans),
            evident: symptoms::read(version),
            suspects: OnceCell::new(),
            work_left,
        }
    }

    /// At most one for each piece.
    pub fn near_misses(&self) -> Vec<NearMiss> {
        let mut misses: Vec<NearMiss> = Vec::new();
        let mut pieces: Vec<_> =
            self.version.scenes().into_iter().take(MOST_SCENES).filter_map(|scene| self.piece(scene)).collect();
        // The pieces from here on are there only for a symptom that lies in none of the others.
        let scenes = pieces.len();
        for symptom in &self.evident {
            if pieces.iter().all(|it| !it.span.contains(symptom.at)) {
                pieces.extend(self.neighbourhood(symptom).and_then(|scene| self.piece(scene)));
            }
        }
        for (index, piece) in pieces.iter().enumerate() {
            if self.critic.is_interrupted() || misses.iter().any(|it| piece.span.contains(it.at)) {
                continue;
            }
            let is_about = |it: &&Symptom| {
                piece.span.contains(it.at) || matches!(it.kind, Kind::Unused(_) | Kind::Constant(_)) && index < scenes
            };
            let mut symptoms: Vec<_> = piece
                .examination
                .symptoms
                .iter()
                .filter(|_| index < scenes)
                .chain(self.evident.iter().filter(is_about))
                .copied()
                .collect();
            symptoms.sort_by_key(|it| it.kind.burden());
            let miss = symptoms
                .iter()
                .find_map(|&it| self.cure(piece, it))
                .or_else(|| (index < scenes).then(|| self.resemblance(piece))?);
            misses.extend(miss.filter(|new| misses.iter().all(|it| it.at != new.at)));
        }
        self.add_slips(&mut misses);
        misses
    }

    fn piece(&self, scene: Scene<'a>) -> Option<Piece<'a>> {
        if self.critic.is_interrupted() {
            return None;
        }
        let examination = symptoms::examine(self.version, &scene, Effort::Accuse);
        Some(Piece { span: hull(self.version.function, scene.statements())?, scene, examination })
    }

    /// The simple statements around one that is in no loop.
    fn neighbourhood(&self, symptom: &Symptom) -> Option<Scene<'a>> {
        let function = self.version.function;
        let id = self.spend(1).then(|| function.statements.position(|it| it.span.contains(symptom.at)))??;
        let is_simple = |it: &usize| {
            let statement = function.statements.raw.get(*it).filter(|it| it.parent == function.statements[id].parent);
            statement.is_some_and(|it| matches!(it.kind, StmtKind::Assign { .. } | StmtKind::Return(_)))
        };
        let first = (0..id.index()).rev().take(NEIGHBOURS).take_while(is_simple).last().unwrap_or(id.index());
        let last = (id.index() + 1..).take(NEIGHBOURS).take_while(is_simple).last().unwrap_or(id.index());
        Some(Scene::covering(function, first.into(), last.into())?.presuming(self.version.lengths))
    }

    /// It has so few statements that little in it can excuse what looks wrong.
    pub fn is_small(&self) -> bool {
        self.version.function.statements.len() <= SMALL_FUNCTION
    }

    /// Takes the work of so many versions from what is left, if there is enough.
    pub fn spend(&self, versions: usize) -> bool {
        let function = self.version.function;
        let size = function.statements.len().max((function.expressions.len() + function.variables.len()) / PARTS);
        let left = self.work_left.get().checked_sub(versions * size).filter(|_| !self.critic.is_interrupted());
        left.inspect(|&left| self.work_left.set(left)).is_some()
    }

    /// The edits of a piece, and of the assignments that set it up.
    pub fn edits(&self, piece: &Piece, symptom: Option<Symptom>) -> Vec<Edit> {
        if !self.spend(1) {
            return Vec::new();
        }
        let statements = &self.version.function.statements;
        let setup =
            piece.scene.setup().filter(|&it| !statements[it].inlined && statements[it].kind.blocks().next().is_none());
        let spans: Vec<_> = setup.map(|it| statements[it].span).chain([piece.span]).collect();
        let mut edits = edits::within(self.version, &spans, symptom.and_then(|it| it.kind.variable()));
        if let Some(symptom) = symptom {
            let suspects = Suspects::of(self.version, &piece.scene, symptom);
            edits.retain(|edit| suspects.may_be_cured_by(edit));
            edits.sort_by_key(|edit| (edit.manner >= Manner::Variable, !symptom.at.contains(edit.at)));
        }
        edits
    }
}
