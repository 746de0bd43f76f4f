//! Which edits can cure a symptom at its cause. Any other that makes it go away only hides it.

use plansight_interpreter::run::Fault;
use plansight_interpreter::subject::Scene;
use plansight_model::normal::{ExprKind, Function, StmtId, StmtKind, Storage, VarId};
use plansight_model::source::Span;

use crate::edits::{Edit, Manner, Place};
use crate::symptoms::{Kind, Symptom};
use crate::version::Version;

pub(crate) struct Suspects {
    symptom: Symptom,
    /// What the statement with the symptom reads, and what those are worked out from.
    variables: Vec<VarId>,
    /// The headers of the loops and conditionals around it.
    headers: Vec<Span>,
    /// What the loops assign.
    changing: Vec<VarId>,
    pointers: Vec<VarId>,
    locals: Vec<VarId>,
}

fn add_read(function: &Function, id: StmtId, variables: &mut Vec<VarId>) {
    for root in function.statements[id].kind.expressions() {
        function.walk(root, &mut |_, expr| {
            variables.extend(if let ExprKind::Var(var) = expr.kind { Some(var) } else { None })
        });
    }
}

impl Suspects {
    pub fn of(version: Version, scene: &Scene, symptom: Symptom) -> Self {
        let function = version.function;
        let (mut variables, mut headers, mut loops) = (Vec::new(), Vec::new(), Vec::new());
        for id in scene.statements().filter(|&id| symptom.at.contains(function.statements[id].span)) {
            add_read(function, id, &mut variables);
            for outer in function.ancestors(id).filter(|_| !function.is_loop(id)) {
                headers.push(function.statements[outer].span);
                loops.extend(function.is_loop(outer).then_some(function.statements[outer].span));
            }
        }
        if !matches!(symptom.kind, Kind::Stuck | Kind::Short) {
            let tests =
                scene.statements().filter(|&id| loops.iter().any(|it| it.contains(function.statements[id].span)));
            tests.for_each(|id| add_read(function, id, &mut variables));
        }
        let direct = variables.clone();
        let mut changing = Vec::new();
        for id in scene.statements() {
            if let StmtKind::Assign { target, .. } = function.statements[id].kind
                && let ExprKind::Var(var) = function.expressions[target].kind
            {
                changing.extend(function.ancestors(id).any(|it| function.is_loop(it)).then_some(var));
                if direct.contains(&var) {
                    add_read(function, id, &mut variables);
                }
            }
        }
        let pointers = changing.iter().copied().filter(|&var| function.variables[var].ty.element().is_some()).collect();
        let locals =
            function.variables.indices().filter(|&var| function.variables[var].storage != Storage::Global).collect();
        Self { symptom, variables, headers, changing, pointers, locals }
    }

    pub fn may_be_cured_by(&self, edit: &Edit) -> bool {
        let Symptom { kind, at } = self.symptom;
        let is_here = at.contains(edit.at) || edit.patches.iter().any(|it| it.span == at);
        let sets_suspect = edit.sets.iter().flatten().any(|var| self.variables.contains(var));
        let is_guard = self.headers.iter().any(|it| it.contains(edit.at));
        let is_off_by_one = edit.manner.is_off_by_one();
        let brings_it = edit.variable.is_some() && edit.variable == kind.variable();
        // Putting a constant in a counter's place makes a simpler plan of any loop.
        let freezes = edit.sets[1].is_none()
            && edit
                .replaced
                .zip(edit.variable)
                .is_some_and(|((old, _), new)| self.changing.contains(&old) && !self.changing.contains(&new));
        match (kind, edit.manner) {
            (Kind::Truncates, manner) => manner == Manner::Fraction && is_here,
            (Kind::CarriesOver(_), manner) => manner == Manner::Reset && brings_it,
            (Kind::Competes(var), manner) => manner == Manner::FirstElement && edit.sets[0] == Some(var),
            (_, Manner::Fraction | Manner::FirstElement) => false,
            (Kind::Stranger(_) | Kind::Repeats(_) | Kind::AtBound(_), _) => {
                is_here && edit.manner == Manner::Variable && (brings_it || matches!(kind, Kind::AtBound(_)))
            }
            (Kind::Unset(var), Manner::Initialise) => edit.sets[0] == Some(var),
            (Kind::Unset(var), manner) => {
                manner == Manner::Variable
                    && (edit.sets[1] == Some(var) || is_here && edit.replaced.is_some_and(|it| it.0 == var))
            }
            (Kind::SelfLink, manner) => is_here && manner == Manner::Reorder,
            (Kind::Released, manner) => is_here && matches!(manner, Manner::Reorder | Manner::Keep),
            (Kind::SelfCancels, manner) => is_here && manner == Manner::Variable,
            (Kind::Neutral, manner) => is_here && matches!(manner, Manner::Constant(..) | Manner::Operator(..)),
            (Kind::Overwrites, manner) => is_here && matches!(manner, Manner::Variable | Manner::Operator(None, _)),
            (Kind::Constant(_), _) => {
                brings_it
                    && edit.place != Place::Start
                    && edit.sets[1].is_some()
                    && edit.sets[0].is_some_and(|var| self.locals.contains(&var))
            }
            (Kind::Unused(_), manner) => {
                manner == Manner::Variable
                    && (brings_it && !freezes || is_here && edit.sets[1].is_some_and(|var| self.locals.contains(&var)))
                    || is_here && manner == Manner::Reorder
            }
            (Kind::Skips, manner) => {
                is_here && matches!(manner, Manner::Constant(old, new) if (new < old) == (edit.place == Place::Start))
            }
            (Kind::Negative, manner) => is_here && matches!(manner, Manner::Direction | Manner::Operator(..)),
            (Kind::Idle, Manner::Operator(None, _)) => false,
            (Kind::Idle, manner) => {
                is_here && !is_off_by_one || sets_suspect && matches!(manner, Manner::Constant(..) | Manner::Variable)
            }
            (Kind::Backwards, manner) => is_here && matches!(manner, Manner::Direction | Manner::Comparison),
            (Kind::Early, manner) => is_here && manner == Manner::Constant(-1, 0),
            (Kind::Stuck | Kind::Short, manner) if edit.place == Place::Start && manner != Manner::Variable => false,
            (Kind::Stuck | Kind::Short, manner) => (is_here || sets_suspect) && !matches!(manner, Manner::Shift(_)),
            (Kind::MayFault(Fault::OutOfFuel), _) => is_here || sets_suspect,
            (_, Manner::Variable)
                if freezes && kind.fault() == Some(Fault::OutOfBounds) && edit.place == Place::Work =>
            {
                false
            }
            (_, Manner::Variable) if edit.sets[1].is_some() && kind.fault() == Some(Fault::OutOfBounds) => {
                is_here || edit.sets[0].is_some_and(|var| self.variables.contains(&var))
            }
            // A pointer that is passed in may point to the end of its array.
            (_, Manner::Direction) if edit.sets[0].is_some_and(|var| self.pointers.contains(&var)) => false,
            (_, Manner::Comparison) if edit.place != Place::LoopTest && kind != Kind::Faults(Fault::NullPointer) => {
                false
            }
            (Kind::Faults(_) | Kind::MayFault(_), _) => is_here || is_guard || sets_suspect,
        }
    }
}
