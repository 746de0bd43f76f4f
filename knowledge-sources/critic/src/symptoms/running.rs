//! Symptoms that show when code is run.
//!
//! Drawn inputs break preconditions that nobody wrote down, so a fault on some of them means nothing. A symptom is
//! what goes wrong on all of them: one good run acquits a statement or a loop.

use plansight_interpreter::open::{Ending, Run};
use plansight_interpreter::run::{Fault, Halt};
use plansight_interpreter::subject::Scene;
use plansight_model::normal::{ExprKind, StmtId, StmtKind, VarId};
use plansight_model::source::Span;

use super::loops::{self, Course};
use super::{Kind, Symptom};
use crate::version::{Version, is_loop};

/// So many runs must reach the focus before it is acquitted, and go wrong before it is accused.
const FEWEST_RUNS: u32 = 4;
/// Code that this many seeds do not lead to is left alone.
const MOST_MISSES: u32 = 24;
/// Runs that use up their fuel take long, and are all alike.
const MOST_ENDLESS: u32 = 10;

/// How many seeds are tried while something is still suspected.
#[derive(Clone, Copy)]
pub(crate) enum Effort {
    Accuse = 200,
    Acquit = 48,
}

#[derive(Default)]
pub(crate) struct Examination {
    pub symptoms: Vec<Symptom>,
    /// The statements that had a good run.
    acquitted: Vec<Span>,
}

/// What all the runs so far did at one statement.
#[derive(Clone, Default)]
struct Record {
    reached: u32,
    is_acquitted: bool,
    has_changed: bool,
    rounds: u32,
    endless: u32,
    /// Each with how many runs met it.
    troubles: Vec<(Kind, u32)>,
}

struct Examiner<'a> {
    version: Version<'a>,
    scene: &'a Scene<'a>,
    records: Vec<Record>,
    loops: Vec<(StmtId, Course)>,
    /// Arrays that some run used all of, and those that runs used all but one end of.
    covered: Vec<VarId>,
    gaps: Vec<VarId>,
    runs: u32,
    endless: u32,
}

impl Examination {
    pub fn acquits(&self, statement: Span) -> bool {
        self.acquitted.contains(&statement)
    }
}

pub(crate) fn examine<'a>(version: Version<'a>, scene: &'a Scene<'a>, effort: Effort) -> Examination {
    let loops = loops::within(version, scene)
        .map(|id| (version.values.loops[id].statement, loops::course(version, id)))
        .collect();
    let (records, (covered, gaps)) = (vec![Record::default(); scene.statements().count()], Default::default());
    let mut examiner = Examiner { version, scene, records, loops, covered, gaps, runs: 0, endless: 0 };
    for seed in 0..effort as u32 {
        let run = Run::new(scene, seed);
        if run.ending != Ending::Missed {
            // With no input, one run stands for all.
            examiner.add(&run, if run.is_fixed() { FEWEST_RUNS } else { 1 });
        }
        let is_settled = examiner.runs >= FEWEST_RUNS && examiner.symptoms(1).next().is_none();
        if run.is_fixed() || is_settled || examiner.endless >= MOST_ENDLESS || examiner.runs == 0 && seed >= MOST_MISSES
        {
            break;
        }
    }
    let acquitted = scene.statements().zip(&examiner.records).filter(|it| it.1.is_acquitted);
    let acquitted = acquitted.map(|it| version.function.statements[it.0].span).collect();
    let mut symptoms: Vec<_> = examiner.symptoms(FEWEST_RUNS).collect();
    symptoms.extend(super::of_loops(version, scene));
    Examination { symptoms, acquitted }
}

impl Examiner<'_> {
    fn add(&mut self, run: &Run, weight: u32) {
        let function = self.version.function;
        let halt = if let Ending::Halted(halt) = run.ending { Some(halt) } else { None };
        let overstep = run.stray().filter(|it| it.is_presumed).map(|it| (it.at, Kind::Oversteps));
        let is_endless = matches!(halt, Some(Halt { fault: Fault::OutOfFuel, .. }));
        let fault = halt.filter(|it| it.fault.is_error() && !is_endless).map(|it| (it.at, Kind::Faults(it.fault)));
        self.runs += weight;
        self.endless += u32::from(is_endless);
        for (id, record) in self.scene.statements().zip(&mut self.records) {
            let tally = run.tally(id);
            if tally.times == 0 {
                continue;
            }
            record.reached += weight;
            record.has_changed |= tally.has_changed;
            record.rounds = record.rounds.max(tally.rounds);
            if is_loop(function, id) {
                let is_caught = halt.is_some_and(|it| is_endless && it.at == id);
                record.endless += weight * u32::from(is_caught || run.overflowed && tally.rounds > 12);
                // A counter that ends a loop by wrapping round has not ended it.
                record.is_acquitted |= tally.completed >= Some(2) && !(run.overflowed && tally.rounds > 12);
            } else if let Some((_, kind)) = [fault, overstep].into_iter().flatten().find(|it| it.0 == id) {
                match record.troubles.iter_mut().find(|it| it.0 == kind) {
                    Some(known) => known.1 += weight,
                    None => record.troubles.push((kind, weight)),
                }
            } else if !record.is_acquitted {
                let mut around =
                    function.ancestors(id).filter(|&it| is_loop(function, it) && self.scene.range().contains(&it));
                // Only the first overstep of a run is known.
                record.is_acquitted = overstep.is_none() && around.all(|it| run.tally(it).completed >= Some(2));
            }
        }
        for coverage in run.coverage().filter(|_| run.ending == Ending::Done) {
            match coverage {
                Ok(array) => self.covered.push(array),
                Err(gap) => self.gaps.extend((0..weight).map(|_| gap.array)),
            }
        }
    }

    /// Those that this many runs have shown, and none has cleared.
    fn symptoms(&self, fewest: u32) -> impl Iterator<Item = Symptom> {
        let function = self.version.function;
        let records = self.scene.statements().zip(&self.records);
        let own = records.filter(move |(id, record)| record.reached >= fewest && !function.statements[*id].inlined);
        let found = own.filter_map(move |(id, record)| {
            let kind = if is_loop(function, id) {
                self.of_loop(id, record, fewest)
            } else {
                self.of_statement(id, record, fewest)
            };
            Some(Symptom { kind: kind?, at: function.statements[id].span })
        });
        let is_skipped = |array: &VarId| {
            !self.covered.contains(array) && self.gaps.iter().filter(|it| *it == array).count() >= fewest as usize
        };
        let skips = self.loops.first().filter(|_| self.gaps.iter().any(is_skipped));
        found.chain(skips.map(|it| Symptom { kind: Kind::Skips, at: function.statements[it.0].span }))
    }

    fn of_loop(&self, id: StmtId, record: &Record, fewest: u32) -> Option<Kind> {
        let course = self.loops.iter().find(|it| it.0 == id).filter(|_| !record.is_acquitted)?.1;
        let inside = self.scene.statements().zip(&self.records).filter(|it| self.version.function.contains(id, it.0));
        let is_cut_short = inside.flat_map(|it| &it.1.troubles).next().is_some();
        match course {
            Course::Unseen => None,
            Course::Nowhere => Some(Kind::Stuck),
            Course::Computed | Course::Loaded if record.endless >= fewest.min(2) => Some(Kind::Stuck),
            _ => (record.rounds < 2 && !is_cut_short && self.endless == 0).then_some(Kind::Short),
        }
    }

    fn of_statement(&self, id: StmtId, record: &Record, fewest: u32) -> Option<Kind> {
        let is_usual = |it: &&(Kind, u32)| it.1 >= fewest && (fewest == 1 || 5 * it.1 >= record.reached);
        if let Some(&(kind, _)) = record.troubles.iter().filter(is_usual).max_by_key(|it| it.1) {
            return Some(kind).filter(|_| !record.is_acquitted);
        }
        let function = self.version.function;
        let StmtKind::Assign { value, .. } = function.statements[id].kind else { return None };
        let is_constant = matches!(function.expressions[value].kind, ExprKind::Int(_) | ExprKind::Float(_));
        (!record.has_changed && !is_constant && record.troubles.is_empty()).then_some(Kind::Idle)
    }
}
