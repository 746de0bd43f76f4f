//! Symptoms that show when code is run.
//!
//! Drawn inputs break preconditions that nobody wrote down, so a fault on some of them means little. A sure symptom is
//! what goes wrong on all of them: one good run acquits a statement or a loop.

use plansight_interpreter::open::{Ending, Run};
use plansight_interpreter::run::{Fault, Halt};
use plansight_interpreter::subject::Scene;
use plansight_model::normal::{ExprId, ExprKind, StmtId, StmtKind, Storage};
use plansight_model::operator::BinaryOp;
use plansight_model::source::Span;
use plansight_model::words::words;

use super::loops::{self, Course};
use super::{Kind, Symptom};
use crate::version::Version;

/// So many runs must reach the focus before it is acquitted, and go wrong before it is accused.
const FEWEST_RUNS: u32 = 4;
/// Code that this many seeds do not lead to is left alone.
const MOST_MISSES: u32 = 32;
/// Runs that use up their fuel take long, and are all alike.
const MOST_ENDLESS: u32 = 5;
/// A counter that overflows within this many rounds may be meant to.
const FEW_ROUNDS: u32 = 8;

/// How many seeds are tried while something is still suspected.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Effort {
    Accuse = 60,
    /// For edited code, which is not let off after a few good runs.
    Acquit = 40,
    Confirm = 600,
}

#[derive(Default)]
pub(crate) struct Examination {
    pub symptoms: Vec<Symptom>,
    /// A seed whose run went wrong.
    pub bad_seed: Option<u32>,
    /// The statements that had a good run.
    acquitted: Vec<Span>,
    reached: Vec<Span>,
}

/// What all the runs so far did at one statement.
#[derive(Clone, Default)]
struct Record {
    reached: u32,
    is_acquitted: bool,
    /// It left a presumed length by an index such as `i + 1`, or at its first step, so the array may well be longer.
    is_doubtful: bool,
    /// A variable alone took it past a limit that the inputs have no say in.
    is_blatant: bool,
    has_changed: bool,
    rounds: u32,
    /// Each with how many runs met it, and the seed of one.
    faults: Vec<(Fault, u32, u32)>,
}

struct Examiner<'a> {
    version: Version<'a>,
    scene: &'a Scene<'a>,
    records: Vec<Record>,
    loops: Vec<(StmtId, Course)>,
    runs: u32,
    /// The runs that were cut short.
    halts: u32,
    endless: u32,
}

impl Examination {
    /// Whether edited code has had the chance to show a symptom. A statement that no longer runs has none either.
    pub fn has_tested(&self, symptom: Symptom) -> bool {
        let needs_rounds = symptom
            .kind
            .fault()
            .is_none_or(|it| matches!(it, Fault::OutOfBounds | Fault::OutOfFuel | Fault::NullPointer));
        if needs_rounds { &self.acquitted } else { &self.reached }.contains(&symptom.at)
    }
}

pub(crate) fn examine<'a>(version: Version<'a>, scene: &'a Scene<'a>, effort: Effort) -> Examination {
    let loops = loops::courses(version, scene);
    let records = vec![Record::default(); scene.statements().count()];
    let mut examiner = Examiner { version, scene, records, loops, runs: 0, halts: 0, endless: 0 };
    let enough = if effort == Effort::Acquit || examiner.loops.iter().any(|it| it.1 == Course::Computed) {
        4 * FEWEST_RUNS
    } else {
        FEWEST_RUNS
    };
    for seed in 0..effort as u32 {
        let run = Run::new(scene, seed);
        if run.ending != Ending::Missed {
            // With no input, one run stands for all.
            examiner.add(&run, seed, if run.is_fixed() { FEWEST_RUNS } else { 1 });
        }
        let most_endless = match effort {
            Effort::Acquit => 2,
            Effort::Accuse => MOST_ENDLESS,
            Effort::Confirm => 10 * MOST_ENDLESS,
        };
        let is_settled = examiner.runs >= enough
            && (examiner.runs >= 6 * FEWEST_RUNS || examiner.has_seen_all())
            && examiner.symptoms(1).is_empty();
        let is_unreachable = examiner.runs == 0 && seed >= MOST_MISSES;

        if run.is_fixed() || is_settled || is_unreachable || examiner.endless >= most_endless {
            break;
        }
    }
    let acquitted = scene.statements().zip(&examiner.records).filter(|(id, it)| {
        it.is_acquitted || it.rounds >= 2 && it.faults.is_empty() && examiner.course(*id) > Course::Computed
    });
    Examination {
        symptoms: examiner.symptoms(if effort == Effort::Acquit { 1 } else { FEWEST_RUNS }),
        reached: scene
            .statements()
            .zip(&examiner.records)
            .filter(|it| it.1.reached > 0)
            .map(|it| version.function.statements[it.0].span)
            .collect(),
        bad_seed: examiner.worst().map(|(_, (.., seed))| seed),
        acquitted: acquitted.map(|it| version.function.statements[it.0].span).collect(),
    }
}

impl Examiner<'_> {
    fn course(&self, id: StmtId) -> Course {
        self.loops.iter().find(|it| it.0 == id).map_or(Course::Unseen, |it| it.1)
    }

    /// The loops of the focus that are around a statement, innermost first.
    fn around(&self, id: StmtId) -> impl Iterator<Item = StmtId> {
        let function = self.version.function;
        function.ancestors(id).filter(move |&it| function.is_loop(it) && self.scene.range().contains(&it))
    }

    /// What went wrong in a run, unless the input is likelier to blame than the code.
    fn blame(&self, run: &Run, seed: u32) -> Option<Halt> {
        let halt =
            if let Ending::Halted(halt) = run.ending { Some(halt).filter(|it| it.fault.is_error()) } else { None };
        let innermost = |at: StmtId| self.around(at).next().map(|it| self.course(it));
        let is_computed = |at: StmtId| matches!(self.course(at), Course::Computed | Course::Nowhere);
        let is_slow = |at: StmtId| {
            let StmtKind::Loop { head, tail, .. } = &self.version.function.statements[at].kind else { return false };
            head.iter().chain(tail).any(|&it| run.tally(it).is_closing())
        };
        match (run.stray(), halt) {
            (Some(stray), _) => {
                // An index that comes from the data, or a walk that the data should stop, may go anywhere.
                let is_near = stray.index == -1 || Some(stray.index) == stray.length;
                // Code that counts from 1 knows its array to be one longer.
                let is_near = is_near && !(stray.is_presumed && stray.index > 0 && stray.lowest > Some(0));
                // Code that starts further back knows its pointer to be in the middle of something.
                let is_near = is_near && stray.lowest.is_none_or(|it| it >= -1);
                let is_blind = match innermost(stray.at) {
                    Some(Course::Loaded | Course::Unseen) => false,
                    // Whoever gives the bound knows how long the array is.
                    Some(Course::Counted) => !stray.is_declared || stray.index < 0,
                    _ => true,
                };
                (is_near && is_blind || run.is_fixed()).then_some(Halt { fault: Fault::OutOfBounds, at: stray.at })
            }
            (_, Some(Halt { fault: Fault::OutOfFuel, at })) => {
                halt.filter(|_| is_computed(at) && !is_slow(at) && seed < Run::LARGE_SEEDS)
            }
            (_, None) if run.overflowed && seed < Run::LARGE_SEEDS => {
                let wrapped = self.loops.iter().find(|it| is_computed(it.0) && run.tally(it.0).rounds > FEW_ROUNDS);
                wrapped.map(|it| Halt { fault: Fault::OutOfFuel, at: it.0 })
            }
            _ => halt,
        }
    }

    fn add(&mut self, run: &Run, seed: u32, weight: u32) {
        let (function, blamed) = (self.version.function, self.blame(run, seed));
        let halt = if let Ending::Halted(halt) = run.ending { Some(halt) } else { None };
        self.runs += weight;
        self.halts += weight * u32::from(halt.is_some());
        self.endless += u32::from(halt.is_some_and(|it| it.fault == Fault::OutOfFuel));
        for (index, id) in self.scene.statements().enumerate() {
            let tally = run.tally(id);
            if tally.times == 0 {
                continue;
            }
            let fault = blamed.filter(|it| it.at == id).map(|it| it.fault);
            let is_good = || match function.statements[id].kind {
                StmtKind::Loop { .. } => tally.completed >= Some(2),
                // Only the first overstep of a run is known.
                _ => {
                    run.stray().is_none()
                        && halt.is_none_or(|it| it.at != id)
                        && self.around(id).all(|it| run.tally(it).completed >= Some(2))
                }
            };
            let is_acquitted = self.records[index].is_acquitted || fault.is_none() && is_good();
            let record = &mut self.records[index];
            record.reached += weight;
            record.is_blatant |=
                fault.is_some() && run.stray().is_some_and(|it| it.is_plain && (it.is_presumed || it.index < 0));
            record.is_doubtful |= fault.is_some()
                && run
                    .stray()
                    .is_some_and(|it| it.is_presumed && !(it.is_plain && (it.lowest.is_some() || it.index < 0)));
            record.is_acquitted = is_acquitted;
            record.has_changed |= tally.has_changed;
            record.rounds = record.rounds.max(tally.rounds);
            match record.faults.iter_mut().find(|it| Some(it.0) == fault) {
                Some(known) => known.1 += weight,
                None => record.faults.extend(fault.map(|fault| (fault, weight, seed))),
            }
        }
    }

    fn has_seen_all(&self) -> bool {
        let function = self.version.function;
        self.scene.statements().zip(&self.records).all(|(id, record)| match function.statements[id].kind {
            _ if function.statements[id].inlined => true,
            StmtKind::Loop { .. } => record.is_acquitted,
            StmtKind::Assign { .. } => record.reached > 0,
            _ => true,
        })
    }

    /// The fault that most runs met. A drawn pointer is often null, which counts only if it nearly always is.
    fn worst(&self) -> Option<(StmtId, (Fault, u32, u32))> {
        let faults = self.scene.statements().zip(&self.records).flat_map(|(id, record)| {
            let counts = move |it: &&(Fault, u32, u32)| match it.0 {
                Fault::OutOfBounds | Fault::OutOfFuel => true,
                Fault::NullPointer => !record.is_acquitted && 3 * it.1 >= 2 * record.reached && !self.seeks_self_link(),
                _ => !record.is_acquitted && 5 * it.1 >= record.reached,
            };
            record.faults.iter().filter(counts).map(move |&it| (id, it))
        });
        faults.filter(|it| !self.version.function.statements[it.0].inlined).max_by_key(|it| it.1.1)
    }

    /// A test looks for a node that links to itself. No drawn list ends in that way.
    fn seeks_self_link(&self) -> bool {
        let (function, mut seeks) = (self.version.function, false);
        let kind = |id: ExprId| &function.expressions[id].kind;
        let is_link = |node: ExprId, link: ExprId| {
            matches!((kind(node), kind(link)), (ExprKind::Var(var), &ExprKind::Field(record, _))
                if kind(record).operands().any(|it| matches!(kind(it), ExprKind::Var(other) if other == var)))
        };
        for root in self.scene.statements().flat_map(|id| function.statements[id].kind.expressions()) {
            function.walk(root, &mut |_, expr| {
                seeks |= matches!(expr.kind, ExprKind::Binary(BinaryOp::Eq | BinaryOp::Ne, a, b) if is_link(a, b) || is_link(b, a));
            });
        }
        seeks
    }

    /// Those that this many runs have shown.
    fn symptoms(&self, fewest: u32) -> Vec<Symptom> {
        let function = self.version.function;
        let record = |id: StmtId| &self.records[id.index() - self.scene.range().start.index()];
        let fault = self.worst().filter(|it| it.1.1 >= fewest).map(|(id, (fault, runs, _))| match fault {
            Fault::OutOfBounds if record(id).is_blatant && !record(id).is_doubtful && 2 * runs > record(id).reached => {
                (id, Kind::Faults(fault))
            }
            _ if record(id).is_acquitted || record(id).is_doubtful || 5 * runs < record(id).reached => {
                (id, Kind::MayFault(fault))
            }
            Fault::OutOfFuel => (id, Kind::Stuck),
            _ => (id, Kind::Faults(fault)),
        });
        let own = self.scene.statements().filter(|&id| !function.statements[id].inlined);
        let others = own.filter_map(|id| {
            let kind = if function.is_loop(id) {
                self.of_loop(id, record(id), fewest)
            } else {
                self.is_idle(id, record(id)).then_some(Kind::Idle)
            };
            Some((id, kind?))
        });
        let mut all: Vec<_> =
            others.chain(fault).map(|(id, kind)| Symptom { kind, at: function.statements[id].span }).collect();
        all.dedup();
        all
    }

    fn of_loop(&self, id: StmtId, record: &Record, fewest: u32) -> Option<Kind> {
        let statements = &self.version.function.statements;
        // Such a loop goes on only by a `continue`, which drawn inputs may never reach.
        let ends_in_break = matches!(&statements[id].kind, StmtKind::Loop { body, .. }
            if body.last().is_some_and(|&it| matches!(statements[it].kind, StmtKind::Break(_))));
        let is_short = record.rounds < 2 && record.reached >= fewest && 2 * self.halts < self.runs && !ends_in_break;
        match self.course(id) {
            _ if record.is_acquitted => None,
            Course::Nowhere if !self.is_assertion(id) => Some(Kind::Stuck),
            Course::Computed if is_short && !self.takes_digits(id) => Some(Kind::Short),
            _ => None,
        }
    }

    /// An assertion's macro may loop until someone at a debugger says otherwise.
    fn is_assertion(&self, the_loop: StmtId) -> bool {
        let text = self.version.bytes(self.version.function.statements[the_loop].span);
        words(text.split(|&it| it == b'(').next().unwrap_or(text)).any(|it| it.eq_ignore_ascii_case(b"assert"))
    }

    /// It divides by a constant that drawn numbers seldom reach the square of.
    fn takes_digits(&self, the_loop: StmtId) -> bool {
        let (function, mut takes) = (self.version.function, false);
        for root in function.subtree(the_loop).flat_map(|id| function.statements[id].kind.expressions()) {
            function.walk(root, &mut |_, expr| {
                if let ExprKind::Binary(op @ (BinaryOp::Div | BinaryOp::Shr), _, by) = expr.kind {
                    takes |= matches!(
                        (op, &function.expressions[by].kind),
                        (BinaryOp::Div, ExprKind::Int(8..)) | (BinaryOp::Shr, ExprKind::Int(3..))
                    );
                }
            });
        }
        takes
    }

    /// It works a value out of variables and memory, and that is always what its target already holds.
    fn is_idle(&self, id: StmtId, record: &Record) -> bool {
        let function = self.version.function;
        let StmtKind::Assign { target, value } = function.statements[id].kind else { return false };
        let (mut reads, mut is_chancy) = (false, false);
        if record.is_acquitted && !record.has_changed && self.around(id).next().is_some() {
            function.walk(value, &mut |_, expr| {
                // Drawn numbers are small, so few of their bits are ever set.
                is_chancy |= matches!(
                    expr.kind,
                    ExprKind::Binary(BinaryOp::BitAnd | BinaryOp::BitOr | BinaryOp::Rem | BinaryOp::Shr, ..)
                );
                if let ExprKind::Var(var) = expr.kind {
                    reads = true;
                    is_chancy |= function.variables[var].storage == Storage::Temporary;
                }
            });
        }
        // A macro may do nothing in this build, and something in another.
        reads
            && !is_chancy
            && !self
                .version
                .bytes(function.expressions[target].span.join(function.expressions[value].span))
                .contains(&b'(')
    }
}
