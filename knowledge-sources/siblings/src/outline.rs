//! The statements of a file, as trees and in their order.

use std::sync::Arc;

use plansight_blackboard::{Board, Fact};
use plansight_model::Name;
use plansight_model::siblings::Place;
use plansight_model::source::{SourceFile, Span};
use plansight_model::syntax::{Function, StmtId, StmtKind, Unit, Variable};

use crate::flow;
use crate::subject::{Words, words};
use crate::tree::Tree;

/// The functions of one `Unit`.
pub struct Outline(pub Vec<Arc<Routine>>);

pub struct Routine {
    pub file: Arc<SourceFile>,
    pub name: Name,
    pub span: Span,
    pub variables: Vec<Variable>,
    /// In the order of their starts.
    pub statements: Vec<Statement>,
}

pub struct Statement {
    pub id: StmtId,
    pub tree: Tree,
    pub span: Span,
    pub whole: Span,
    pub is_bare: bool,
    /// The loop or conditional that it is in.
    pub parent: Option<usize>,
    /// Those that can run just before it.
    pub predecessors: Vec<usize>,
}

/// One statement of a routine.
#[derive(Clone)]
pub struct Site {
    pub routine: Arc<Routine>,
    pub at: usize,
}

impl Outline {
    pub fn of(unit: &Unit) -> Self {
        Self(unit.functions.iter().map(|function| Arc::new(Routine::of(&unit.file, function))).collect())
    }
}

impl Routine {
    fn of(file: &Arc<SourceFile>, function: &Function) -> Self {
        let Function { name, span, variables, .. } = function;
        let mut routine = Self {
            file: file.clone(),
            name: name.clone(),
            span: *span,
            variables: variables.raw.clone(),
            statements: vec![],
        };
        routine.add(function, function.body, None, false);
        flow::link(function, &mut routine.statements);
        routine
    }

    fn add(&mut self, function: &Function, id: StmtId, parent: Option<usize>, is_bare: bool) {
        let (statement, at) = (&function.statements[id], self.statements.len());
        if let Some(tree) = Tree::of(&self.file, function, statement) {
            let (span, whole) = (statement.header, statement.span);
            self.statements.push(Statement { id, tree, span, whole, is_bare, parent, predecessors: vec![] });
        }
        match statement.kind {
            StmtKind::Block(ref items) => items.iter().for_each(|&item| self.add(function, item, parent, false)),
            StmtKind::Case { body, .. } | StmtKind::Label { body, .. } => self.add(function, body, parent, is_bare),
            StmtKind::If { then, otherwise, .. } => {
                [then].into_iter().chain(otherwise).for_each(|branch| self.add(function, branch, Some(at), true));
            }
            StmtKind::While { body, .. }
            | StmtKind::DoWhile { body, .. }
            | StmtKind::For { body, .. }
            | StmtKind::MacroLoop { body, .. }
            | StmtKind::Switch { body, .. } => self.add(function, body, Some(at), true),
            _ => {}
        }
    }
}

impl Site {
    pub fn statement(&self) -> &Statement {
        &self.routine.statements[self.at]
    }

    pub fn tree(&self) -> &Tree {
        &self.statement().tree
    }

    pub fn file(&self) -> &Arc<SourceFile> {
        &self.routine.file
    }

    pub fn words(&self) -> Words {
        words(self.file(), self.statement().span)
    }

    pub fn line(&self) -> u32 {
        self.file().line(self.statement().span.start)
    }

    /// The statement so many after it in the text, or before.
    pub fn neighbour(&self, offset: isize) -> Option<&Statement> {
        self.routine.statements.get(self.at.checked_add_signed(offset)?)
    }

    pub fn shares_routine(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.routine, &other.routine)
    }

    pub fn shares_file(&self, other: &Self) -> bool {
        Arc::ptr_eq(self.file(), other.file())
    }

    pub fn place(&self) -> Place {
        let &Statement { span, whole, is_bare, .. } = self.statement();
        Place { file: self.file().clone(), function: self.routine.name.clone(), span, whole, is_bare }
    }
}

impl Fact for Outline {
    fn describe(&self, _: &Board) -> String {
        format!("trees of {} statements", self.0.iter().map(|routine| routine.statements.len()).sum::<usize>())
    }
}
