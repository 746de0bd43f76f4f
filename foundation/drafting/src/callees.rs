//! What a draft calls in place of each function that the code calls.

use plansight_model::Name;
use plansight_model::hole::Hole;
use plansight_model::libc;
use plansight_model::syntax::{ExprId, ExprKind, StmtKind};
use plansight_model::words::words;

use crate::roles::Cast;
use crate::tree;

pub struct Callee {
    pub call: ExprId,
    pub name: Name,
    /// For a hole: the word that must be in the name of what fills it.
    pub word: Option<String>,
}

impl Cast<'_> {
    pub fn callees(&self) -> impl Iterator<Item = Callee> {
        self.expressions.iter().filter_map(|&it| self.callee(it))
    }

    /// `None` for anything but a call by name.
    pub fn callee(&self, call: ExprId) -> Option<Callee> {
        let function = self.function();
        let own = tree::callee(function, call)?;
        // A helper is inlined in the code, where only a hole can stand for it.
        let is_helper = self.excerpt.parsed.helpers.iter().any(|it| it.name == *own);
        let is_open = *own != function.name && (is_helper || self.manner.words && libc::effect(own).is_none());
        let (name, word) = match self.kind_of_hole(call) {
            Some(Hole::Print) => ("any_print".into(), None),
            Some(Hole::Read) => ("any_read".into(), None),
            Some(Hole::Allocation) => ("any_allocation".into(), None),
            Some(Hole::Release) => ("any_release".into(), None),
            _ if is_open => {
                // The first of several words is most often a module's name.
                let all: Vec<_> = words(own.as_bytes()).collect();
                let rest = all[usize::from(all.len() > 1)..].iter().copied();
                // The last most often says what it does, and the longest what it does that to.
                let word = if self.manner.words { rest.last() } else { rest.rev().max_by_key(|it| it.len()) }
                    .unwrap_or(own.as_bytes());
                let word = String::from_utf8_lossy(word).to_ascii_lowercase();
                let is_statement = self
                    .statements
                    .iter()
                    .any(|&it| matches!(function.statements[it].kind, StmtKind::Expr(expr) if expr == call));
                (format!("any_{}_{word}", if is_statement { "call" } else { "value" }).into(), Some(word))
            }
            _ => (own.clone(), None),
        };
        Some(Callee { call, name, word })
    }

    fn kind_of_hole(&self, call: ExprId) -> Option<Hole> {
        let name =
            tree::callee(self.function(), call).filter(|it| self.manner.holes && **it != self.function().name)?;
        // What `scanf` or `realloc` does to its arguments is lost in a hole.
        let keeps_arguments = matches!(libc::effect(name), Some(libc::Effect::ReadsInto(_) | libc::Effect::Scans(_)))
            || name.contains("realloc");
        Some(Hole::filled_by(name)).filter(|&it| it != Hole::Call && !keeps_arguments)
    }

    /// The arguments that a hole has, where the call is one. How a project prints or allocates is its own affair.
    pub fn arguments(&self, call: ExprId) -> Option<Vec<ExprId>> {
        let function = self.function();
        let ExprKind::Call { arguments, .. } = self.kind(call) else { return None };
        let is_datum = |&it: &ExprId| {
            let is_stream = matches!(function.expressions[it].ty.element(), Some(plansight_model::types::Type::Record(name)) if **name == "FILE");
            !tree::is_constant(function, it) && !matches!(self.kind(it), ExprKind::Text(_)) && !is_stream
        };
        Some(match self.kind_of_hole(call)? {
            Hole::Print | Hole::Release => arguments.iter().copied().filter(is_datum).collect(),
            _ => Vec::new(),
        })
    }
}
