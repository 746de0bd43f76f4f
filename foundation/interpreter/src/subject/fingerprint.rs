//! A hash that is the same for code that differs only in its variables' names and its place.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::mem::discriminant;

use plansight_model::normal::{ExprKind, Label, StmtKind, VarId};

use super::{Output, Subject};

impl Subject<'_> {
    /// Covers all that a verdict rests on, so a verdict that is remembered by it is the one that would be reached.
    pub(crate) fn fingerprint(&self) -> u64 {
        *self.fingerprint.get_or_init(|| {
            let (function, members) = (self.function, &self.region.members);
            let mut hasher = DefaultHasher::new();
            let register = |var: VarId| self.program.register_of(var);
            let variable = |var: VarId| {
                (register(var), &function.variables[var].ty, discriminant(&function.variables[var].storage))
            };
            let mut labels = Vec::new();
            let mut number = |label: Label| {
                labels.iter().position(|&known| known == label).unwrap_or_else(|| {
                    labels.push(label);
                    labels.len() - 1
                })
            };
            for &id in members {
                let statement = &function.statements[id];
                (discriminant(&statement.kind), self.region.is_core(id), statement.inlined).hash(&mut hasher);
                let rank = |id| members.partition_point(|&member| member < id);
                rank(statement.end).hash(&mut hasher);
                statement.kind.blocks().for_each(|block| block.first().copied().map(rank).hash(&mut hasher));
                match statement.kind {
                    StmtKind::Clear(var) | StmtKind::Call { result: Some(var), .. } => variable(var).hash(&mut hasher),
                    StmtKind::Loop { label, .. } | StmtKind::Scope { label, .. } | StmtKind::Target(label) => {
                        number(label).hash(&mut hasher)
                    }
                    StmtKind::Break(label) | StmtKind::Continue(label) | StmtKind::Goto(label) => {
                        number(label).hash(&mut hasher)
                    }
                    _ => {}
                }
                for root in statement.kind.expressions() {
                    function.walk(root, &mut |_, expr| {
                        (discriminant(&expr.kind), &expr.ty).hash(&mut hasher);
                        match &expr.kind {
                            ExprKind::Int(n) => n.hash(&mut hasher),
                            ExprKind::Float(x) => x.to_bits().hash(&mut hasher),
                            ExprKind::Text(text) => text.hash(&mut hasher),
                            ExprKind::Function(name) | ExprKind::Field(_, name) => name.hash(&mut hasher),
                            ExprKind::Var(var) => variable(*var).hash(&mut hasher),
                            ExprKind::Unary(op, _) => op.hash(&mut hasher),
                            ExprKind::Binary(op, ..) => op.hash(&mut hasher),
                            ExprKind::SizeOf(ty) => ty.hash(&mut hasher),
                            _ => {}
                        }
                    });
                }
            }
            (&function.returns, &self.program.parameters, self.bulk.recurs).hash(&mut hasher);
            self.inputs.iter().for_each(|&(var, _)| register(var).hash(&mut hasher));
            for output in &self.outputs {
                if let Output::Variable(var) | Output::Working(var) = *output {
                    (discriminant(output), register(var)).hash(&mut hasher);
                }
            }
            hasher.finish()
        })
    }
}
