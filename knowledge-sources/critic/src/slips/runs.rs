//! Runs code as it was written and as it is edited, on the same inputs.

use plansight_interpreter::open::{Ending, Fact, Run};
use plansight_interpreter::run::Fault;
use plansight_interpreter::subject::Scene;

use super::clues::{Clues, scale};

/// More seeds are tried only while no difference has shown.
const SEEDS: u32 = 10;
/// Runs that use up their fuel take long, and are all alike.
const MOST_ENDLESS: usize = 4;

/// How the two versions compare, in numbers of runs.
#[derive(Default)]
pub(super) struct Runs {
    /// Only the written code goes wrong, only the edited code, or both.
    cured: usize,
    caused: usize,
    both: usize,
    differ: usize,
    agree: usize,
    /// The statements that some run reaches, and the most rounds of a loop, in each version.
    reached: [Vec<bool>; 2],
    rounds: [u32; 2],
    /// The effects of each version's runs, and how many inputs they read.
    outcomes: [Vec<Vec<Fact>>; 2],
    inputs: [usize; 2],
    overflows: [usize; 2],
    /// What went wrong where only the written code did.
    fault: Option<Fault>,
}

impl Runs {
    pub fn of(scenes: &[Scene; 2]) -> Self {
        let reached = scenes.each_ref().map(|it| vec![false; it.statements().count()]);
        let mut runs = Self { reached, ..Self::default() };
        let mut endless = 0;
        for seed in 0..Run::LARGE_SEEDS {
            if seed >= SEEDS && runs.show_a_difference() {
                break;
            }
            let pair = scenes.each_ref().map(|it| Run::new(it, seed));
            for (side, (run, scene)) in pair.iter().zip(scenes).enumerate() {
                for (id, is_reached) in scene.statements().zip(&mut runs.reached[side]) {
                    *is_reached |= run.tally(id).times > 0;
                    runs.rounds[side] = runs.rounds[side].max(run.tally(id).rounds);
                }
            }
            let fails =
                |run: &Run| run.stray().is_some() || matches!(run.ending, Ending::Halted(it) if it.fault.is_error());
            let [written, edited] = &pair;
            match (fails(written), fails(edited), pair.each_ref().map(|it| it.ending == Ending::Done)) {
                (true, true, _) => runs.both += 1,
                (true, false, [_, true]) => {
                    runs.cured += 1;
                    runs.fault =
                        Some(if let Ending::Halted(it) = written.ending { it.fault } else { Fault::OutOfBounds });
                }
                (false, true, _) => runs.caused += 1,
                (_, _, [true, true]) => runs.compare(&pair),
                _ => {}
            }
            endless += usize::from(
                pair.iter().any(|run| matches!(run.ending, Ending::Halted(it) if it.fault == Fault::OutOfFuel)),
            );
            if written.is_fixed() && edited.is_fixed()
                || endless >= if runs.show_a_difference() { MOST_ENDLESS } else { 3 * MOST_ENDLESS }
            {
                break;
            }
        }
        runs
    }

    fn compare(&mut self, pair: &[Run; 2]) {
        let effects = pair.each_ref().map(Run::effects);
        *(if effects[0] == effects[1] { &mut self.agree } else { &mut self.differ }) += 1;
        for (side, (run, effects)) in pair.iter().zip(effects).enumerate() {
            self.inputs[side] += run.inputs().len();
            self.overflows[side] += usize::from(run.overflowed);
            if !self.outcomes[side].contains(&effects) {
                self.outcomes[side].push(effects);
            }
        }
    }

    pub fn show_a_difference(&self) -> bool {
        self.cured + self.differ > 0
    }

    pub fn describe(&self, clues: &mut Clues) {
        let counts = [self.cured, self.caused, self.both, self.differ, self.agree];
        let all = counts.iter().sum::<usize>();
        for (name, count) in ["cured", "caused", "both", "differ", "agree"].into_iter().zip(counts) {
            clues.put(name, (8 * count).div_ceil(all));
        }
        let [written, edited] = self.reached.each_ref().map(|all| all.iter().filter(|it| !**it).count());
        clues.put("woken", scale(written.saturating_sub(edited)));
        clues.put("deadened", scale(edited.saturating_sub(written)));
        clues.maybe("fault", self.fault.map(|it| it as u8));
        let share = |[written, edited]: [usize; 2]| (8 * written + 4) / (written + edited + 1);
        clues.put("variety", share(self.outcomes.each_ref().map(Vec::len)));
        clues.put("inputs", share(self.inputs));
        clues.put("overflows", share(self.overflows));
        clues.put("written_rounds", scale(self.rounds[0] as usize));
        clues.put("edited_rounds", scale(self.rounds[1] as usize));
    }
}
