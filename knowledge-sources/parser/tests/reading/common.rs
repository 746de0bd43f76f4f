//! Parses text, and writes trees back as C with every expression in parentheses.

use std::sync::Arc;

use plansight_model::source::SourceFile;
use plansight_model::syntax::{ExprId, ExprKind, Function, STACK_BYTES, Slot, StmtId, StmtKind};
use plansight_model::types::Type;
use plansight_parser::Project;

pub fn file(text: impl AsRef<[u8]>) -> Arc<SourceFile> {
    Arc::new(SourceFile::new("test.c", text.as_ref()))
}

/// The last function of some text, with its macros expanded.
pub fn expanded(text: &str) -> Arc<Function> {
    let project = Project::isolated(file(text));
    project.parse(project.definitions(0).last().expect("a function")).expect("a tree").function
}

/// The last function of some text.
pub fn as_written(text: &str) -> Function {
    let file = file(text);
    Project::isolated(file.clone()).unit(&file).functions.pop().expect("a function")
}

pub fn with_stack<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    std::thread::scope(|scope| {
        std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work).unwrap().join().unwrap()
    })
}

/// Without the outer braces.
pub fn body(function: &Function) -> String {
    let text = statement(function, function.body);
    text[1..text.len() - 1].to_owned()
}

#[track_caller]
pub fn check(text: &str, expected: &str) {
    let function = expanded(text);
    assert_eq!(body(&function), expected);
    assert_eq!(function.skipped, []);
}

pub fn type_name(ty: &Type) -> String {
    match ty {
        Type::Unknown => "?".into(),
        Type::Void => "void".into(),
        Type::Bool => "bool".into(),
        Type::Int { bits, signed } => format!("{}{bits}", if *signed { 'i' } else { 'u' }),
        Type::Float { bits } => format!("f{bits}"),
        Type::Pointer(target) => format!("*{}", type_name(target)),
        Type::Array(element, Some(length)) => format!("[{length}]{}", type_name(element)),
        Type::Array(element, None) => format!("[]{}", type_name(element)),
        Type::Record(name) => name.to_string(),
        Type::Function(returns) => format!("(){}", type_name(returns)),
    }
}

fn joined<T>(items: &[T], separator: &str, show: impl Fn(&T) -> String) -> String {
    items.iter().map(show).collect::<Vec<_>>().join(separator)
}

pub fn statement(function: &Function, id: StmtId) -> String {
    let (s, e) = (|id: &StmtId| statement(function, *id), |id: &ExprId| expression(function, *id));
    let optional = |prefix: &str, id: &Option<ExprId>| id.map_or(String::new(), |id| format!("{prefix}{}", e(&id)));
    match &function.statements[id].kind {
        StmtKind::Empty => ";".into(),
        StmtKind::Expr(value) => format!("{};", e(value)),
        StmtKind::Declare(variables) => {
            let variables = joined(variables, ", ", |(id, value)| {
                let variable = &function.variables[*id];
                format!("{}: {}{}", variable.name, type_name(&variable.ty), optional(" = ", value))
            });
            format!("{variables};")
        }
        StmtKind::Block(inner) => format!("{{{}}}", joined(inner, " ", s)),
        StmtKind::If { condition, then, otherwise: None } => format!("if {} {}", e(condition), s(then)),
        StmtKind::If { condition, then, otherwise: Some(other) } => {
            format!("if {} {} else {}", e(condition), s(then), s(other))
        }
        StmtKind::While { condition, body } => format!("while {} {}", e(condition), s(body)),
        StmtKind::DoWhile { body, condition } => format!("do {} while {};", s(body), e(condition)),
        StmtKind::For { init, condition, step, body } => {
            let init = init.as_ref().map_or(";".into(), s);
            format!("for ({init}{};{}) {}", optional(" ", condition), optional(" ", step), s(body))
        }
        StmtKind::MacroLoop { call, body } => format!("loop {} {}", e(call), s(body)),
        StmtKind::Switch { value, body } => format!("switch {} {}", e(value), s(body)),
        StmtKind::Case { value: None, body, .. } => format!("default: {}", s(body)),
        StmtKind::Case { value, last, body } => {
            format!("case{}{}: {}", optional(" ", value), optional(" ... ", last), s(body))
        }
        StmtKind::Label { name, body } => format!("{name}: {}", s(body)),
        StmtKind::Goto(name) => format!("goto {name};"),
        StmtKind::Break => "break;".into(),
        StmtKind::Continue => "continue;".into(),
        StmtKind::Return(value) => format!("return{};", optional(" ", value)),
        StmtKind::Opaque(named) => format!("<{}>;", joined(named, " ", |id| function.variables[*id].name.to_string())),
    }
}

pub fn expression(function: &Function, id: ExprId) -> String {
    let e = |id: &ExprId| expression(function, *id);
    match &function.expressions[id].kind {
        ExprKind::Int(value) => value.to_string(),
        ExprKind::Float(value) => format!("{value:?}"),
        ExprKind::Text(bytes) => format!("\"{}\"", bytes.escape_ascii()),
        ExprKind::Var(id) => function.variables[*id].name.to_string(),
        ExprKind::Function(name) => format!("@{name}"),
        ExprKind::Unary(op, value) => format!("({}{})", op.symbol(), e(value)),
        ExprKind::Binary(op, left, right) => format!("({} {} {})", e(left), op.symbol(), e(right)),
        ExprKind::Assign { op, target, value } => {
            format!("({} {}= {})", e(target), op.map_or("", |op| op.symbol()), e(value))
        }
        ExprKind::Step { op, target, postfix: true } => format!("({}{})", e(target), op.symbol().repeat(2)),
        ExprKind::Step { op, target, postfix: false } => format!("({}{})", op.symbol().repeat(2), e(target)),
        ExprKind::Deref(pointer) => format!("(*{})", e(pointer)),
        ExprKind::AddressOf(place) => format!("(&{})", e(place)),
        ExprKind::Index(base, index) => format!("{}[{}]", e(base), e(index)),
        ExprKind::Member { base, field, arrow } => format!("{}{}{field}", e(base), if *arrow { "->" } else { "." }),
        ExprKind::Call { callee, arguments } => format!("{}({})", e(callee), joined(arguments, ", ", e)),
        ExprKind::Cast(value) => format!("({} as {})", e(value), type_name(&function.expressions[id].ty)),
        ExprKind::Select { condition, then, otherwise } => {
            format!("({} ? {} : {})", e(condition), then.as_ref().map_or(String::new(), e), e(otherwise))
        }
        ExprKind::Comma(first, second) => format!("({}, {})", e(first), e(second)),
        ExprKind::SizeOf(ty) => format!("sizeof({})", type_name(ty)),
        ExprKind::List(items) => {
            let items = joined(items, ", ", |(slot, value)| match slot {
                Slot::Index(index) => format!("{index}: {}", e(value)),
                Slot::Field(name) => format!("{name}: {}", e(value)),
                Slot::Unknown => format!("?: {}", e(value)),
            });
            format!("{{{items}}}")
        }
        ExprKind::Statements(block) => format!("({})", statement(function, *block)),
        ExprKind::Opaque(named) => format!("<{}>", joined(named, " ", |id| function.variables[*id].name.to_string())),
    }
}

/// A small seeded generator.
pub struct Random(pub u64);

impl Random {
    pub fn below(&mut self, limit: usize) -> usize {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.0 >> 33) as usize % limit
    }

    pub fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())]
    }
}
