//! Finds near misses: code that is a plan but for one small edit, on which some input shows that the edit matters.
//!
//! Reads a board on which recognition has settled, and posts a [`NearMiss`] for each piece of code that it can prove
//! wrong. It tries edits, and hands each promising one to a team of other sources on a board of its own, to hear what
//! the edited code is. It must not know who is in that team, nor any plan by name.
//!
//! Much right code is one edit from some plan, so nearness alone is never enough. There must also be a symptom that
//! the edit cures, or a `bug_*` of the plan that the edit mends, or a plan too distinctive to be near by chance, or a
//! token that is plainly at odds with the code around it.

mod case;
mod cure;
mod edits;
mod lengths;
mod lessons;
mod resemblance;
mod slips;
mod standing;
mod suspects;
mod symptoms;
mod version;
mod witness;

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

use case::Case;
use lessons::Lesson;
use plansight_blackboard::{Bid, Board, Budget, Kind, KnowledgeSource, News, Posts, Scheduler};
use plansight_interpreter::oracle::Oracle;
use plansight_model::normal::Function;
use plansight_model::plan::{FormId, Plan, PlanId, Plans};
use plansight_model::syntax::{Definition, Parsed};
use plansight_model::values::Values;
pub use slips::{Clues, Study};
use standing::Found;
use version::Version;

#[cfg(doc)]
use plansight_model::near_miss::NearMiss;

/// What the board of one edited function may take.
const STEPS_FOR_AN_EDIT: u64 = 2_000_000;

/// Reads a plan's `bug_*` functions.
pub type BugReader<'a> = dyn Fn(&Plan) -> Vec<(Definition, Parsed)> + Sync + 'a;

pub struct Critic<'a> {
    plans: &'a Plans,
    team: Scheduler<'a>,
    read_bugs: Box<BugReader<'a>>,
    /// By plan, and made when first needed.
    lessons: Vec<OnceLock<Vec<Lesson>>>,
    oracles: Vec<OnceLock<Vec<Option<Oracle<'a>>>>>,
    interrupt: Option<&'a AtomicBool>,
}

impl<'a> Critic<'a> {
    /// `team` finds the plans of a function that is given as `Parsed`.
    pub fn new(plans: &'a Plans, team: Scheduler<'a>, read_bugs: Box<BugReader<'a>>) -> Self {
        let (lessons, oracles) = plans.indices().map(|_| (OnceLock::new(), OnceLock::new())).unzip();
        Self { plans, team, read_bugs, lessons, oracles, interrupt: None }
    }

    /// While the flag is set it gives up quickly, and what it posts means nothing.
    pub fn interrupted_by(self, flag: &'a AtomicBool) -> Self {
        Self { interrupt: Some(flag), ..self }
    }

    fn is_interrupted(&self) -> bool {
        self.interrupt.is_some_and(|flag| flag.load(Ordering::Relaxed))
    }

    /// Shows each trial on a board on which recognition has settled, or only those of the token that starts at a byte.
    pub fn study_trials(&self, board: &Board, only: Option<u32>, visit: impl FnMut(Study)) {
        self.on_case(board, |case| case.study_trials(only, visit));
    }

    fn on_case<T>(&self, board: &Board, work: impl FnOnce(Case) -> T) -> Option<T> {
        let (definition, parsed) = (board.first::<Definition>()?.1, board.first::<Parsed>()?.1);
        let (function, values) = (board.first::<Function>()?.1, board.first::<Values>()?.1);
        // What could not be read may be what makes the rest right.
        if !parsed.function.skipped.is_empty() {
            return None;
        }
        let lengths = lengths::presumed(function, &definition.file);
        let version = Version { file: &definition.file, parsed, function, values, lengths: &lengths };
        Some(work(Case::new(self, board, definition, version)))
    }

    fn lessons(&self, id: PlanId) -> &[Lesson] {
        let plan = &self.plans[id];
        self.lessons[id.index()].get_or_init(|| {
            let bugs = if plan.bugs.is_empty() { Vec::new() } else { (self.read_bugs)(plan) };
            bugs.into_iter().flat_map(|(definition, parsed)| lessons::learn(plan, &definition, parsed)).collect()
        })
    }

    fn oracle(&self, FormId { plan: id, form }: FormId) -> Option<&Oracle<'a>> {
        let plan = &self.plans[id];
        let oracles = self.oracles[id.index()]
            .get_or_init(|| plan.forms.iter().map(|it| Oracle::new(&plan.header, &it.function)).collect());
        oracles[usize::from(form)].as_ref()
    }

    /// The forms of a plan that can be run.
    fn oracles(&self, plan: PlanId) -> impl Iterator<Item = (FormId, &Oracle<'a>)> {
        let forms = (0..self.plans[plan].forms.len() as u16).map(move |form| FormId { plan, form });
        forms.filter_map(|form| Some((form, self.oracle(form)?)))
    }

    fn recognise(&self, definition: &Definition, edited: &Parsed) -> Vec<Found> {
        let mut board = Board::default();
        board.give(definition.clone());
        board.give(Parsed { function: edited.function.clone(), helpers: edited.helpers.clone() });
        self.team.run(&mut board, Budget { steps: STEPS_FOR_AN_EDIT, interrupt: self.interrupt });
        Found::all(&board, self.plans)
    }
}

impl KnowledgeSource for Critic<'_> {
    fn name(&self) -> &'static str {
        "critic"
    }

    fn wakes_on(&self) -> Vec<Kind> {
        vec![Kind::of::<Values>()]
    }

    /// It judges by all that the others find, so it bids less than any of them.
    fn bid(&self, _: &Board, news: News) -> Option<Bid> {
        Bid::each(news.count::<Values>(), 0.0, 1)
    }

    fn run(&self, board: &Board, _: News, posts: &mut Posts) {
        let Some((basis, _)) = board.first::<Values>() else { return };
        for miss in self.on_case(board, |case| case.near_misses()).unwrap_or_default() {
            posts.post(miss, &[basis.any()]);
        }
    }
}
