//! Follows a fault from the use of a macro or a global to its definition, and mutates that.

use plansight_blackboard::{Bid, Board, Fact, Kind, KnowledgeSource, News, Posts};
use plansight_evidence::{Probes, Tested};
use plansight_model::spectra::{Places, Spectra, StatementId};
use plansight_model::syntax::Unit;
use plansight_rewrite::{Change, Edit, Mutant, of_constant};
use plansight_runner::{Result, Setting};
use rayon::prelude::*;

use crate::clues::Attempt;
use crate::mutator::{Tried, tried};
use crate::trial::{Effect, Trial};
use crate::{MustStop, clues};

/// Each mutant takes a build of its own.
const COST_OF_A_MUTANT: u64 = 80_000;
const VALUE: f32 = 0.01;
/// A project has one build at a time, so there it must come after all that needs the build that holds the mutants.
const VALUE_IN_A_PROJECT: f32 = 1e-5;
const MAX_MUTANTS: usize = 24;
/// They are built this many at a time, until one is a cure.
const WAVE: usize = 2;
/// How many definitions are followed.
const FOLLOWED: usize = 2;
/// A mutant of a use must have this share of the best mutant's merit.
const PROMISING: f64 = 0.8;

/// So many definitions have been mutated.
struct Followed(usize);

struct Lead<'a> {
    statement: StatementId,
    unit: &'a Unit,
    mutants: Vec<Mutant>,
    merit_to_beat: f64,
}

pub struct Follower<'a> {
    pub must_stop: MustStop<'a>,
}

impl KnowledgeSource for Follower<'_> {
    fn name(&self) -> &'static str {
        "follower"
    }

    fn wakes_on(&self) -> Vec<Kind> {
        vec![Kind::of::<Tried>()]
    }

    fn bid(&self, board: &Board, _: News) -> Option<Bid> {
        if board.first::<Followed>().is_some() {
            return None;
        }
        let in_a_project = board.first::<Tested>().map(|(_, it)| (VALUE_IN_A_PROJECT, it.0.cost_of_a_build()));
        let (value, cost) =
            in_a_project.unwrap_or((VALUE, COST_OF_A_MUTANT.max(board.first::<Probes>()?.1.cost_of_a_build())));
        Bid::each(leads(board)?.iter().map(|lead| lead.mutants.len()).sum(), value, cost)
    }

    fn run(&self, board: &Board, _: News, posts: &mut Posts) {
        let (Some((id, trial)), Some((_, probes)), Some(leads)) =
            (Trial::on(board, self.must_stop), board.first::<Probes>(), leads(board))
        else {
            return;
        };
        let followed = posts.post(Followed(leads.len()), &[id.any()]);
        let wave = if trial.laboratory.rig.is_project() { 1 } else { WAVE };
        for lead in &leads {
            let mut effects: Vec<Effect> = Vec::new();
            for wave in lead.mutants.chunks(wave).take_while(|_| !(self.must_stop)()) {
                // One that does not compile helps nothing.
                effects.par_extend(
                    wave.par_iter().map(|it| lead.effect(it, &leads, board, probes, &trial).unwrap_or_default()),
                );
                if effects.iter().any(Effect::is_cure) {
                    break;
                }
            }
            // The definition is ranked only where changing it is a cure, or does better than changing any one
            // statement.
            let is_telling = |effect: &Effect| effect.is_cure() || effect.merit(trial.spectra) > lead.merit_to_beat;
            let attempts = lead.mutants.iter().zip(&effects).map(|(mutant, effect)| Attempt::of(mutant, effect));
            for clue in
                clues::against(lead.statement, attempts.filter(|it| is_telling(it.effect)).collect(), trial.spectra)
            {
                posts.post(clue, &[followed.any()]);
            }
        }
    }
}

/// The constants whose uses are among the best places to change. What a macro works out itself has no mutant at its
/// use, so where nothing is a cure, those that every failing test reaches come next.
fn leads(board: &Board) -> Option<Vec<Lead<'_>>> {
    let spectra = board.first::<Spectra>()?.1;
    let mut uses: Vec<_> = tried(board)?.filter(|(_, effect)| effect.helps()).collect();
    let best = uses.iter().map(|(_, effect)| effect.merit(spectra)).fold(0.0, f64::max);
    let is_cured = uses.iter().any(|(_, effect)| effect.is_cure());
    // Moving a bound by one does what another comparison does, and a slip in the comparison is the commoner.
    if uses.iter().any(|(it, effect)| effect.is_cure() && it.mutant.change == Change::Operator) {
        return None;
    }
    uses.sort_by(|(_, a), (_, b)| b.merit(spectra).total_cmp(&a.merit(spectra)));
    let names = uses.iter().filter_map(|(it, effect)| {
        let text = spectra.statements[it.statement].routine.file.text(it.mutant.span);
        // Moving every element of a table breaks the tests of all but the wrong one.
        let is_of_a_table = !is_cured && effect.fixes_most() && text.contains('[');
        let name = text.split(['[', '(', '.']).next()?.to_owned();
        (is_of_a_table || effect.merit(spectra) >= PROMISING * best).then_some(name)
    });
    let names: Vec<_> = names.collect();

    let places = Places::new(&spectra.statements);
    let constants = board.all::<Unit>().flat_map(|(_, unit)| unit.constants.iter().map(move |it| (unit, it)));
    let mut leads: Vec<_> = constants
        .filter_map(|(unit, constant)| {
            let statement = places.holding(&unit.file, constant.span)?;
            let mut failing = spectra.runs.iter().filter(|run| run.failure.is_some());
            let is_formula = unit.file.bytes[constant.span.start as usize] == b'#' && constant.value.len() > 2;
            let is_possible = !is_cured && is_formula && failing.all(|run| run.covered.contains(statement.index()));
            let place = names.iter().position(|name| *name == *constant.name).or(is_possible.then_some(usize::MAX))?;
            Some((place, statement, unit, constant))
        })
        .collect();
    leads.sort_by_key(|&(place, ..)| place);
    let leads = leads.into_iter().map(|(_, statement, unit, constant)| {
        let mutants = of_constant(&unit.file, constant).into_iter().take(MAX_MUTANTS).collect();
        Lead { statement, unit, mutants, merit_to_beat: best }
    });
    Some(leads.filter(|lead| !lead.mutants.is_empty()).take(FOLLOWED).collect())
}

impl Lead<'_> {
    /// The files of `all` the leads are written, which takes out the mutant before.
    fn effect(&self, mutant: &Mutant, all: &[Self], board: &Board, probes: &Probes, trial: &Trial) -> Result<Effect> {
        let edits = probes.0.iter().map(|(unit, probes)| {
            let unit = &board[*unit];
            let own =
                std::ptr::eq(unit, self.unit).then(|| Edit { span: mutant.span, text: format!(" {} ", mutant.text) });
            (unit, probes.iter().filter_map(|probe| probe.with(None)).chain(own).collect())
        });
        let rig = &trial.laboratory.rig;
        let is_wanted = |file: usize| all.iter().any(|lead| std::ptr::eq(lead.unit, &board[probes.0[file].0]));
        let effects =
            rig.each(&rig.build(edits.collect(), is_wanted, 0, trial.must_stop)?, trial.suite, &[()], |runner, ()| {
                trial.effect(runner, Setting::default(), &|_| true)
            });
        Ok(effects?.remove(0))
    }
}

impl Fact for Followed {
    fn describe(&self, _: &Board) -> String {
        format!("{} definitions have been mutated", self.0)
    }
}
