//! The places in a function where an expression can be evaluated without changing what the function does.
//!
//! Every form is a prefix. One that had to be closed after the statement would break where an `#if` or a macro hides
//! the statement's end.

use plansight_model::source::SourceFile;
use plansight_model::syntax::{Function, StmtId, StmtKind, Storage};

use crate::Edit;

/// What is about to happen at a site.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    /// The function's body begins.
    Entry,
    /// An executable statement begins: for a `do` loop, its test.
    Statement(StmtId),
    /// A turn of this loop begins.
    Turn(StmtId),
}

#[derive(Clone, Copy, Debug)]
pub struct Site {
    pub event: Event,
    pub at: u32,
    form: Form,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Form {
    /// `e; statement`, where statements certainly stand in a list.
    Sibling,
    /// `if (e, 0) {} else statement`, which is still one statement, and takes no `else` that is not its own.
    Guard,
    /// `e, condition`
    Operand,
}

impl Site {
    /// Before a statement of code that is not parsed.
    pub fn before(at: u32) -> Self {
        Self { event: Event::Entry, at, form: Form::Guard }
    }

    /// The edit that evaluates an expression here. It may have commas, and any type.
    pub fn evaluate(&self, expression: &str) -> Edit {
        let text = match self.form {
            Form::Sibling => format!(" {expression};"),
            Form::Guard => format!(" if({expression},0){{}}else "),
            Form::Operand => format!(" {expression},"),
        };
        Edit::insertion(self.at, text)
    }
}

/// The sites of a function as it was written, in source order. Statements inside an expression have none.
pub fn sites(file: &SourceFile, function: &Function) -> Vec<Site> {
    let mut finder = Finder { text: &file.bytes, function, sites: Vec::new() };
    let body = function.statements[function.body].span.start;
    if file.bytes.get(body as usize) == Some(&b'{') {
        finder.add(Event::Entry, body + 1, Form::Sibling);
    }
    finder.visit(function.body, Form::Guard);
    finder.sites
}

struct Finder<'a> {
    text: &'a [u8],
    function: &'a Function,
    sites: Vec<Site>,
}

impl Finder<'_> {
    fn add(&mut self, event: Event, at: u32, form: Form) {
        self.sites.push(Site { event, at, form });
    }

    fn visit(&mut self, id: StmtId, form: Form) {
        let Function { statements, expressions, variables, .. } = self.function;
        let (event, start) = (Event::Statement(id), statements[id].span.start);
        match statements[id].kind {
            StmtKind::Empty | StmtKind::Opaque(_) => {}
            StmtKind::Expr(_) | StmtKind::Goto(_) | StmtKind::Break | StmtKind::Continue | StmtKind::Return(_) => {
                self.add(event, start, form);
            }
            StmtKind::Declare(ref declared) => {
                if declared.iter().any(|&(var, value)| value.is_some() && variables[var].storage == Storage::Local) {
                    self.add(event, start, Form::Sibling);
                }
            }
            StmtKind::Block(ref items) => self.visit_list(start + 1, items),
            StmtKind::Case { body, .. } | StmtKind::Label { body, .. } => self.visit(body, form),
            StmtKind::If { then, otherwise, .. } => {
                self.add(event, start, form);
                [then].into_iter().chain(otherwise).for_each(|branch| self.visit(branch, Form::Guard));
            }
            StmtKind::Switch { body, .. } => {
                self.add(event, start, form);
                self.visit(body, Form::Guard);
            }
            StmtKind::While { body, .. } | StmtKind::For { body, .. } | StmtKind::MacroLoop { body, .. } => {
                self.add(event, start, form);
                self.visit_turn(id, body);
            }
            StmtKind::DoWhile { body, condition } => {
                self.visit_turn(id, body);
                self.add(event, expressions[condition].span.start, Form::Operand);
            }
        }
    }

    fn visit_turn(&mut self, owner: StmtId, body: StmtId) {
        self.add(Event::Turn(owner), self.function.statements[body].span.start, Form::Guard);
        self.visit(body, Form::Guard);
    }

    /// After a directive, or a macro with no semicolon, an item may really be the body of something that cannot be
    /// seen.
    fn visit_list(&mut self, start: u32, items: &[StmtId]) {
        let mut end = start as usize;
        for &item in items {
            let span = self.function.statements[item].span;
            let is_closed = matches!(self.text.get(end - 1), Some(b';' | b'{' | b'}'));
            let is_plain = is_closed && self.text.get(end..span.start as usize).is_some_and(|gap| !gap.contains(&b'#'));
            self.visit(item, if is_plain { Form::Sibling } else { Form::Guard });
            end = span.end as usize;
        }
    }
}
