//! Prints the normal form as C-like text.

use std::fmt::{self, Display, Formatter};

use crate::normal::{ExprId, ExprKind, Function, StmtId, StmtKind, VarId};
use crate::operator::BinaryOp;

impl Function {
    /// A variable's name, or `t7` for a temporary.
    pub fn variable_text(&self, var: VarId) -> String {
        let name = &self.variables[var].name;
        if name.is_empty() { format!("t{}", var.index()) } else { name.to_string() }
    }

    pub fn expression_text(&self, id: ExprId) -> String {
        let operand = |id: ExprId| match self.expressions[id].kind {
            ExprKind::Binary(..) | ExprKind::Select(..) => format!("({})", self.expression_text(id)),
            _ => self.expression_text(id),
        };
        match &self.expressions[id].kind {
            ExprKind::Int(value) => value.to_string(),
            ExprKind::Float(value) => format!("{value:?}"),
            ExprKind::Text(bytes) => format!("\"{}\"", bytes.escape_ascii()),
            ExprKind::Function(name) => name.to_string(),
            ExprKind::Var(var) => self.variable_text(*var),
            ExprKind::Deref(address) => match self.expressions[*address].kind {
                ExprKind::Binary(BinaryOp::Add, array, index) => {
                    format!("{}[{}]", operand(array), self.expression_text(index))
                }
                _ => format!("*{}", operand(*address)),
            },
            ExprKind::Field(record, field) => match self.expression_text(*record) {
                text if text.starts_with("**") => format!("({})->{field}", &text[1..]),
                text if text.starts_with('*') => format!("{}->{field}", &text[1..]),
                text => format!("{text}.{field}"),
            },
            ExprKind::AddressOf(place) => format!("&{}", operand(*place)),
            ExprKind::Unary(op, a) => format!("{}{}", op.symbol(), operand(*a)),
            ExprKind::Binary(op, a, b) => format!("{} {} {}", operand(*a), op.symbol(), operand(*b)),
            ExprKind::Select(a, b, c) => format!("{} ? {} : {}", operand(*a), operand(*b), operand(*c)),
            ExprKind::Cast(a) => format!("cast({})", self.expression_text(*a)),
            ExprKind::SizeOf(ty) => ty.size().map_or("sizeof(?)".into(), |size| size.to_string()),
            ExprKind::Unknown => "?".into(),
        }
    }

    /// A statement, without those that it contains.
    pub fn statement_text(&self, id: StmtId) -> String {
        let text = |id: &ExprId| self.expression_text(*id);
        match &self.statements[id].kind {
            StmtKind::Assign { target, value } => format!("{} = {}", text(target), text(value)),
            StmtKind::Clear(var) => format!("clear {}", self.variable_text(*var)),
            StmtKind::Call { result, callee, arguments } => {
                let result = result.map_or(String::new(), |var| self.variable_text(var) + " = ");
                format!("{result}{}({})", text(callee), arguments.iter().map(text).collect::<Vec<_>>().join(", "))
            }
            StmtKind::If { condition, .. } => format!("if {}", text(condition)),
            StmtKind::Loop { label, .. } => format!("loop L{}", label.index()),
            StmtKind::Scope { label, .. } => format!("scope L{}", label.index()),
            StmtKind::Break(label) => format!("break L{}", label.index()),
            StmtKind::Continue(label) => format!("continue L{}", label.index()),
            StmtKind::Goto(label) => format!("goto L{}", label.index()),
            StmtKind::Target(label) => format!("L{}:", label.index()),
            StmtKind::Return(value) => format!("return{}", value.map_or(String::new(), |it| format!(" {}", text(&it)))),
            StmtKind::Opaque(_) => "opaque".into(),
        }
    }

    fn list(&self, f: &mut Formatter, block: &[StmtId], depth: usize) -> fmt::Result {
        let indent = "    ".repeat(depth);
        for &id in block {
            let kind = &self.statements[id].kind;
            writeln!(f, "{indent}{}", self.statement_text(id))?;
            let titles = if matches!(kind, StmtKind::If { .. }) { ["", "else", ""] } else { ["", "body", "tail"] };
            for (title, inner) in titles.into_iter().zip(kind.blocks()).filter(|(_, inner)| !inner.is_empty()) {
                if !title.is_empty() {
                    writeln!(f, "{indent}{title}")?;
                }
                self.list(f, inner, depth + 1)?;
            }
        }
        Ok(())
    }
}

impl Display for Function {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        self.list(f, &self.body, 0)
    }
}
