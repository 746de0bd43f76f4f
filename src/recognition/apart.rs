//! Recognition a function at a time, for a caller that keeps the results of those that have not changed.

use plansight_blackboard::{Board, Stop};
use plansight_library::Library;
use plansight_model::syntax::Definition;

use super::callees::{self, Call, Names};
use super::{Function, Kept, Request, Step, keep};

/// What one function does, before its callees' plans are known.
pub struct Apart {
    definition: Definition,
    kept: Kept,
}

impl Apart {
    /// Reads a finished board, unless it has no normal form.
    pub fn read(definition: &Definition, board: &Board, stop: Stop, library: &Library) -> Option<Self> {
        let kept = keep(definition, board, stop, library, Request::default()).ok()?;
        Some(Self { definition: definition.clone(), kept })
    }

    pub fn function(&self) -> &Function {
        &self.kept.function
    }

    /// The outline of each of `all`, with its calls. Lines are those of the text that each was read in.
    pub fn outlines(all: &[Definition], each: &[Option<&Self>], library: &Library) -> Vec<Vec<Step>> {
        let names = Names::new(all);
        let outline = |caller: usize, Self { definition, kept }: &Self| {
            let mut outline = kept.function.outline.clone();
            let purpose_of = |call: &Call| each[names.resolve(caller, &call.callee)?]?.kept.purpose.as_ref();
            callees::add_steps(&mut outline, &kept.calls, &definition.file, library, purpose_of);
            outline
        };
        each.iter().enumerate().map(|(caller, it)| it.map(|it| outline(caller, it)).unwrap_or_default()).collect()
    }
}
