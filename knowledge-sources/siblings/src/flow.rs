//! Control flow between statements as they were written, and the definitions that reach one.
//!
//! The flow of `plansight-analysis` is over the normal form, whose statements are not those that a fix is made to.

use std::collections::VecDeque;

use plansight_model::Name;
use plansight_model::syntax::{Function, StmtId, StmtKind};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::outline::{Routine, Statement};
use crate::tree::{Node, Sort};

/// The nearest definitions of each variable are enough to tell contexts apart.
const MOST_DEFINITIONS: usize = 3;
/// How many statements are searched for them.
const REACH: usize = 2000;

/// The statements whose value for a variable or a field can reach one, the nearest first.
pub fn reaching(routine: &Routine, at: usize, used: &Node) -> Vec<usize> {
    let is_same = |node: &Node| (node.sort, node.variable, &node.text) == (used.sort, used.variable, &used.text);
    let (mut found, mut seen) = (Vec::new(), FxHashSet::default());
    let mut pending = VecDeque::from_iter(&routine.statements[at].predecessors);
    while let Some(&at) = pending.pop_front().filter(|_| found.len() < MOST_DEFINITIONS && seen.len() < REACH) {
        let statement = &routine.statements[at];
        if !seen.insert(at) {
        } else if statement.tree.nodes.iter().any(|node| node.is_written && is_same(node)) {
            found.push(at);
        } else {
            pending.extend(&statement.predecessors);
        }
    }
    found
}

/// Whether a node stands for something that a statement can define.
pub fn is_storage(node: &Node) -> bool {
    node.variable.is_some() || node.sort == Sort::Field
}

/// Gives each statement its predecessors.
pub fn link(function: &Function, statements: &mut [Statement]) {
    let places = statements.iter().enumerate().map(|(at, statement)| (statement.id, at)).collect();
    let mut linker = Linker { function, statements, places, gotos: FxHashMap::default(), exits: Exits::default() };
    linker.visit(function.body, Vec::new());
}

/// The statements that jump within the innermost loop or switch.
#[derive(Default)]
struct Exits {
    breaks: Vec<usize>,
    continues: Vec<usize>,
    switch: Option<usize>,
}

struct Linker<'a> {
    function: &'a Function,
    statements: &'a mut [Statement],
    places: FxHashMap<StmtId, usize>,
    /// By label. Those that jump back are not followed.
    gotos: FxHashMap<Name, Vec<usize>>,
    exits: Exits,
}

impl Linker<'_> {
    /// Takes the statements that run into one, and gives those that run out of it.
    fn visit(&mut self, id: StmtId, mut from: Vec<usize>) -> Vec<usize> {
        let kind = &self.function.statements[id].kind;
        let Some(&at) = self.places.get(&id) else {
            return match *kind {
                StmtKind::Block(ref items) => items.iter().fold(from, |from, &item| self.visit(item, from)),
                StmtKind::Label { ref name, body } => {
                    from.extend(self.gotos.remove(name).unwrap_or_default());
                    self.visit(body, from)
                }
                _ => from,
            };
        };
        let (before, after) = match *kind {
            StmtKind::If { then, otherwise, .. } => {
                let then = self.visit(then, vec![at]);
                (from, [then, otherwise.map_or(vec![at], |it| self.visit(it, vec![at]))].concat())
            }
            StmtKind::While { body, .. } | StmtKind::For { body, .. } | StmtKind::MacroLoop { body, .. } => {
                let (again, out) = self.turn(at, body, vec![at]);
                ([from, again].concat(), out)
            }
            StmtKind::DoWhile { body, .. } => self.turn(at, body, [from, vec![at]].concat()),
            StmtKind::Switch { body, .. } => {
                let outer = (std::mem::take(&mut self.exits.breaks), self.exits.switch.replace(at));
                let last = self.visit(body, Vec::new());
                self.exits.switch = outer.1;
                (from, [last, std::mem::replace(&mut self.exits.breaks, outer.0), vec![at]].concat())
            }
            StmtKind::Case { body, .. } => {
                from.extend(self.exits.switch);
                (from, self.visit(body, vec![at]))
            }
            StmtKind::Goto(_) | StmtKind::Break | StmtKind::Continue | StmtKind::Return(_) => {
                match kind {
                    StmtKind::Goto(label) => self.gotos.entry(label.clone()).or_default().push(at),
                    StmtKind::Break => self.exits.breaks.push(at),
                    StmtKind::Continue => self.exits.continues.push(at),
                    _ => {}
                }
                (from, Vec::new())
            }
            _ => (from, vec![at]),
        };
        self.statements[at].predecessors = before;
        after
    }

    /// The statements that go on to a loop's test, and those that leave the loop.
    fn turn(&mut self, test: usize, body: StmtId, from: Vec<usize>) -> (Vec<usize>, Vec<usize>) {
        let inner = Exits { switch: self.exits.switch, ..Exits::default() };
        let outer = std::mem::replace(&mut self.exits, inner);
        let last = self.visit(body, from);
        let Exits { breaks, continues, .. } = std::mem::replace(&mut self.exits, outer);
        ([last, continues].concat(), [breaks, vec![test]].concat())
    }
}
