//! Tells apart plans whose results are the same, by how a run gets there.

use plansight_model::shape::Trace;

use super::inputs::Input;
use super::stage::{Setting, Stage};
use crate::run::Memory;

/// The part of a run's trace that a plan's header asks about.
#[derive(Debug, PartialEq)]
pub(super) enum Course {
    /// Each new order of the elements, leaving out moments when one is held aside.
    Arrangements(Vec<Vec<i64>>),
    /// How many elements were read, and which of an array's inner ones came first.
    Probes {
        count: usize,
        first: Option<i64>,
    },
    Rounds(u32),
}

impl Course {
    /// `None` where the run faults, or this input would not show the course.
    pub fn of(trace: Trace, stage: &mut Stage, setting: Setting, input: &Input, fuel: u64) -> Option<Self> {
        stage.set(setting, input, fuel)?;
        let program = &setting.subject.program;
        let collection = setting.interface.collections().find(|(_, role)| role.is_read);
        match (trace, collection) {
            (Trace::Arrangements, Some((role, _))) => {
                let (array, mut orders) = (stage.array(setting, role)?, vec![input.values[role].clone()]);
                let sorted = |mut keys: Vec<i64>| {
                    keys.sort_unstable();
                    keys
                };
                let elements = sorted(orders[0].clone());
                // Ties may be moved or left, as a comparison happens to be spelt.
                if elements.windows(2).any(|pair| pair[0] == pair[1]) {
                    return None;
                }
                let mut watch = |memory: &Memory| {
                    let order: Vec<_> = array.keys(memory, elements.len()).map(|key| key as i64).collect();
                    if orders.last() != Some(&order) && sorted(order.clone()) == elements {
                        orders.push(order);
                    }
                };
                stage.machine.run_watched(program, &mut watch).ok()?;
                watch(&stage.machine.memory);
                Some(Self::Arrangements(orders))
            }
            (Trace::Probes, Some((index, role))) => {
                stage.machine.memory.trace = Some(Vec::new());
                stage.machine.run(program).ok()?;
                let (read, last) =
                    (stage.touched(setting, index, |access| !access.writes), input.values[index].len() as i64 - 1);
                let first = read.iter().copied().find(|probe| role.is_array() && (1..last).contains(probe));
                Some(Self::Probes { count: read.len(), first })
            }
            _ => stage.machine.run(program).ok().map(|_| Self::Rounds(stage.machine.rounds)),
        }
    }

    fn cost(&self) -> usize {
        match *self {
            Self::Arrangements(_) => 0,
            Self::Probes { count, .. } => count,
            Self::Rounds(rounds) => rounds as usize,
        }
    }

    /// Whether some code's courses, each beside the plan's on the same input, are those of the plan.
    pub fn agree(trace: Trace, pairs: &[(Self, &Self)]) -> bool {
        let each = pairs.iter().all(|(found, wanted)| match (found, wanted) {
            (Self::Probes { first: Some(found), .. }, Self::Probes { first: Some(wanted), .. }) => {
                found.abs_diff(*wanted) <= 1
            }
            (Self::Arrangements(_), _) => found == *wanted,
            _ => true,
        });
        // A search may stop early by luck, so only the worst cases are compared.
        let found = pairs.iter().map(|(found, _)| found.cost()).max().unwrap_or(0);
        let wanted = pairs.iter().map(|(_, wanted)| wanted.cost()).max().unwrap_or(0);
        let allowed =
            if trace == Trace::Probes { wanted.saturating_sub(2)..=wanted + 3 } else { wanted / 2..=2 * wanted };
        each && pairs.len() > 1 && allowed.contains(&found)
    }
}
