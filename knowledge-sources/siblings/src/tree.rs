//! A statement as a tree of labelled nodes. That of a loop or a conditional is its header.

use plansight_model::Name;
use plansight_model::source::{SourceFile, Span};
use plansight_model::syntax::{ExprId, ExprKind, Function, Stmt, StmtKind, Storage, VarId};
use plansight_model::types::Type;

/// Past this many nodes, as in a table's initialiser, the rest of a statement is left out.
const MOST_NODES: usize = 96;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Sort {
    Keyword,
    Assignment,
    Comparison,
    Operator,
    Call,
    Field,
    Cast,
    Local,
    /// A global, a macro, an enumerator, a label, or a function that is not called.
    Outer,
    Literal,
    Text,
}

impl Sort {
    /// Whether it is a name that means the same in other functions.
    pub fn is_shared_name(self) -> bool {
        matches!(self, Self::Call | Self::Field | Self::Outer)
    }
}

#[derive(Clone, Debug)]
pub struct Node {
    pub sort: Sort,
    /// The keyword, operator, name or value.
    pub text: Name,
    pub ty: Type,
    pub span: Span,
    pub variable: Option<VarId>,
    /// The statement may give it a new value.
    pub is_written: bool,
}

/// In postorder, and never empty.
#[derive(Debug, Default)]
pub struct Tree {
    pub nodes: Vec<Node>,
    pub leftmost: Vec<usize>,
}

impl Tree {
    /// `None` for a block, a label, and others that do nothing of their own.
    pub fn of(file: &SourceFile, function: &Function, statement: &Stmt) -> Option<Self> {
        let mut builder = Builder { file, function, tree: Self::default() };
        builder.statement(statement)?;
        Some(builder.tree)
    }

    pub fn root(&self) -> usize {
        self.nodes.len() - 1
    }

    pub fn subtree(&self, node: usize) -> &[Node] {
        &self.nodes[self.leftmost[node]..=node]
    }

    pub fn names(&self, name: &str) -> bool {
        self.nodes.iter().any(|node| node.text == name)
    }

    /// The last first.
    pub fn children(&self, node: usize) -> impl Iterator<Item = usize> {
        let before = move |end: usize| end.checked_sub(1).filter(|&it| it >= self.leftmost[node]);
        std::iter::successors(before(node), move |&child| before(self.leftmost[child]))
    }
}

struct Builder<'a> {
    file: &'a SourceFile,
    function: &'a Function,
    tree: Tree,
}

impl Builder<'_> {
    fn add(&mut self, first: usize, sort: Sort, text: impl Into<Name>, span: Span) -> &mut Node {
        self.tree.leftmost.push(first);
        self.tree.nodes.push(Node {
            sort,
            text: text.into(),
            ty: Type::Unknown,
            span,
            variable: None,
            is_written: false,
        });
        self.tree.nodes.last_mut().expect("one was just added")
    }

    fn statement(&mut self, statement: &Stmt) -> Option<()> {
        let (first, span) = (self.tree.nodes.len(), statement.header);
        let (keyword, operands) = match statement.kind {
            StmtKind::Expr(id) | StmtKind::MacroLoop { call: id, .. } => {
                self.expression(id, false);
                return Some(());
            }
            StmtKind::Declare(ref declared) => {
                declared.iter().take(MOST_NODES).for_each(|&(variable, value)| self.declarator(variable, value));
                // One with a value is as good as an assignment.
                if let [(_, Some(_))] = declared[..] {
                    return Some(());
                }
                ("declare", [None; 2])
            }
            StmtKind::If { condition, .. } => ("if", [Some(condition), None]),
            StmtKind::While { condition, .. } | StmtKind::DoWhile { condition, .. } => {
                ("while", [Some(condition), None])
            }
            StmtKind::For { init, condition, step, .. } => {
                init.and_then(|init| self.statement(&self.function.statements[init]));
                ("for", [condition, step])
            }
            StmtKind::Switch { value, .. } => ("switch", [Some(value), None]),
            StmtKind::Case { value, last, .. } => ("case", [value, last]),
            StmtKind::Return(value) => ("return", [value, None]),
            StmtKind::Goto(ref label) => {
                let end = (span.end as usize).saturating_sub(1);
                let start = memchr::memmem::rfind(&self.file.bytes[span.range()], label.as_bytes());
                let start = start.map_or(end, |at| span.start as usize + at);
                self.add(first, Sort::Outer, label.clone(), Span::new(start, end.min(start + label.len())));
                ("goto", [None; 2])
            }
            StmtKind::Break => ("break", [None; 2]),
            StmtKind::Continue => ("continue", [None; 2]),
            StmtKind::Empty | StmtKind::Block(_) | StmtKind::Label { .. } | StmtKind::Opaque(_) => return None,
        };
        operands.into_iter().flatten().for_each(|id| self.expression(id, false));
        self.add(first, Sort::Keyword, keyword, span);
        Some(())
    }

    fn declarator(&mut self, id: VarId, value: Option<ExprId>) {
        let (first, variable) = (self.tree.nodes.len(), &self.function.variables[id]);
        let start = variable.scope.start as usize;
        let name = Span::new(start, self.file.bytes.len().min(start + variable.name.len()));
        let node = self.add(first, Sort::Local, variable.name.clone(), name);
        (node.ty, node.variable, node.is_written) = (variable.ty.clone(), Some(id), true);
        if let Some(value) = value {
            self.expression(value, false);
            self.add(first, Sort::Assignment, "=", name.join(self.function.expressions[value].span));
        }
    }

    fn expression(&mut self, id: ExprId, is_written: bool) {
        let Function { expressions, variables, .. } = self.function;
        let (expression, first) = (&expressions[id], self.tree.nodes.len());
        let as_written = || Name::from(self.file.text(expression.span));
        let (sort, text, operands): (_, Name, Vec<_>) = match expression.kind {
            ExprKind::Int(_) | ExprKind::Float(_) => {
                let is_named = self.file.bytes.get(expression.span.start as usize).is_some_and(u8::is_ascii_alphabetic);
                (if is_named { Sort::Outer } else { Sort::Literal }, as_written(), vec![])
            }
            // Only what every encoding spells alike.
            ExprKind::Text(ref bytes) => (
                Sort::Text,
                bytes.iter().filter(|it| it.is_ascii()).take(64).map(|&it| char::from(it)).collect(),
                vec![],
            ),
            ExprKind::Var(id) => {
                let sort = if variables[id].storage == Storage::Global { Sort::Outer } else { Sort::Local };
                (sort, variables[id].name.clone(), vec![])
            }
            ExprKind::Function(ref name) => (Sort::Outer, name.clone(), vec![]),
            ExprKind::Unary(op, a) => (Sort::Operator, op.symbol().into(), vec![a]),
            ExprKind::Binary(op, a, b) => {
                (if op.is_comparison() { Sort::Comparison } else { Sort::Operator }, op.symbol().into(), vec![a, b])
            }
            ExprKind::Assign { op, target, value } => {
                (Sort::Assignment, format!("{}=", op.map_or("", |op| op.symbol())).into(), vec![target, value])
            }
            ExprKind::Step { op, target, .. } => (Sort::Assignment, op.symbol().repeat(2).into(), vec![target]),
            ExprKind::Deref(a) => (Sort::Operator, "*_".into(), vec![a]),
            ExprKind::AddressOf(a) => (Sort::Operator, "&_".into(), vec![a]),
            ExprKind::Index(a, b) => (Sort::Operator, "[]".into(), vec![a, b]),
            ExprKind::Member { base, ref field, .. } => (Sort::Field, field.clone(), vec![base]),
            ExprKind::Call { callee, ref arguments } => match &expressions[callee].kind {
                ExprKind::Function(name) => (Sort::Call, name.clone(), arguments.clone()),
                ExprKind::Var(id) => (Sort::Call, variables[*id].name.clone(), arguments.clone()),
                _ => (Sort::Call, "".into(), [&[callee], &arguments[..]].concat()),
            },
            ExprKind::Cast(a) => (Sort::Cast, "".into(), vec![a]),
            ExprKind::Select { condition, then, otherwise } => {
                (Sort::Operator, "?:".into(), [condition].into_iter().chain(then).chain([otherwise]).collect())
            }
            ExprKind::Comma(a, b) => (Sort::Operator, ",".into(), vec![a, b]),
            ExprKind::List(ref items) => (Sort::Operator, "{}".into(), items.iter().map(|item| item.1).collect()),
            ExprKind::SizeOf(_) | ExprKind::Statements(_) | ExprKind::Opaque(_) => {
                let text = as_written();
                (Sort::Literal, text.chars().filter(char::is_ascii_graphic).take(64).collect(), vec![])
            }
        };
        let writes = sort == Sort::Assignment || matches!(expression.kind, ExprKind::AddressOf(_));
        // To write an element is to write its array.
        let writes = writes || is_written && matches!(expression.kind, ExprKind::Index(..));
        // A long chain goes deep before it has added any node.
        let is_huge = |id: &ExprId| expressions[*id].span.range().len() > 16 * MOST_NODES;
        for (place, operand) in operands.into_iter().enumerate().filter(|(_, id)| !is_huge(id)) {
            if self.tree.nodes.len() < MOST_NODES {
                self.expression(operand, writes && place == 0);
            }
        }
        let node = self.add(first, sort, text, expression.span);
        (node.ty, node.is_written) = (expression.ty.clone(), is_written);
        if let ExprKind::Var(id) = expression.kind {
            node.variable = Some(id);
        }
    }
}
