//! Which statements of a region produce a result, as against those that print, count or check on the side.

use plansight_model::libc::Effect;
use plansight_model::normal::{StmtId, StmtKind};

use super::effects::{self, Footprint, Variables, is_self_call};
use super::{Output, Subject};

impl Subject<'_> {
    /// The statements that these outputs depend on, with every store if `memory` is a result too. `None` where the
    /// core has no part in them.
    pub(crate) fn slice(&self, outputs: &[Output], memory: bool) -> Option<Vec<StmtId>> {
        let (function, members) = (self.function, &self.region.members);
        let has = |output| outputs.contains(&output);
        let memory = memory || outputs.iter().any(|output| matches!(output, Output::Cell(_) | Output::FirstNode));
        let prints = has(Output::PrintedNumber) || has(Output::PrintedWords);
        let is_jump = |id: StmtId| {
            let kind = &function.statements[id].kind;
            matches!(kind, StmtKind::Break(_) | StmtKind::Continue(_) | StmtKind::Goto(_) | StmtKind::Return(_))
        };
        let is_result = |id: StmtId| match function.statements[id].kind {
            StmtKind::Return(_) if has(Output::Returned) => true,
            StmtKind::If { .. } if id > self.region.core[0] && !self.region.is_core(id) => has(Output::Exit),
            _ if is_jump(id) => has(Output::Exit),
            _ => {
                memory && effects::stores(function, id)
                    || prints && effects::effect(function, id) == Some(Effect::Prints)
            }
        };

        let mut slice = Slice { subject: self, kept: vec![false; members.len()], needed: Variables::default() };
        for output in outputs {
            if let Output::Variable(var) | Output::Working(var) = output {
                slice.needed.add(*var);
            }
        }
        slice.grow(is_result);
        if !slice.statements().any(|id| self.region.is_core(id)) {
            return None;
        }
        let kept: Vec<_> = slice.statements().collect();
        let steers = |id: StmtId| {
            let nearest_loop =
                function.ancestors(id).find(|&outer| function.is_loop(outer) && self.region.contains(outer));
            is_jump(id) && nearest_loop.is_some_and(|it| kept.binary_search(&it).is_ok())
        };
        slice.grow(|id| self.region.is_core(id) && (steers(id) || is_self_call(function, id)));
        Some(slice.statements().collect())
    }
}

struct Slice<'a> {
    subject: &'a Subject<'a>,
    kept: Vec<bool>,
    needed: Variables,
}

impl Slice<'_> {
    fn statements(&self) -> impl Iterator<Item = StmtId> {
        self.subject.region.members.iter().zip(&self.kept).filter(|(_, kept)| **kept).map(|(&id, _)| id)
    }

    /// Keeps the wanted statements, what encloses them, and what gives values to the variables that those read.
    fn grow(&mut self, wanted: impl Fn(StmtId) -> bool) {
        let (function, members) = (self.subject.function, &self.subject.region.members);
        let mut grew = true;
        while std::mem::take(&mut grew) {
            for (position, &id) in members.iter().enumerate().rev() {
                if self.kept[position] {
                    continue;
                }
                let footprint = Footprint::of(function, [id]);
                let mut inner =
                    (position + 1..members.len()).take_while(|&inner| function.contains(id, members[inner]));
                let gives = self.needed.meets(&footprint.assigned) || self.needed.meets(&footprint.stored);
                if wanted(id) || gives || inner.any(|inner| self.kept[inner]) {
                    self.needed.add_all(&footprint.read);
                    (self.kept[position], grew) = (true, true);
                }
            }
        }
    }
}
