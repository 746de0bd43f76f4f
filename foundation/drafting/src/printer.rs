//! Prints a draft's function.

use plansight_model::operator::BinaryOp;
use plansight_model::syntax::{ExprId, ExprKind, StmtId, StmtKind, VarId};
use plansight_model::types::Type;

use crate::declarations::Declarations;
use crate::roles::{Cast, Standing};
use crate::tree;
use crate::typing::{Types, decayed};

/// How tightly an expression binds.
const COMMA: u8 = 0;
const ASSIGNMENT: u8 = 1;
const CHOICE: u8 = 2;
const PREFIX: u8 = 13;
const POSTFIX: u8 = 14;

struct Printer<'a> {
    cast: &'a Cast<'a>,
    types: &'a Types,
    declarations: &'a Declarations<'a>,
    name: &'a str,
    returns: Type,
    lines: Vec<String>,
}

/// What lies between a statement and the top of the draft.
#[derive(Clone, Copy, Default)]
struct Nesting {
    indent: usize,
    loops: usize,
    switches: usize,
}

pub fn function(cast: &Cast, types: &Types, declarations: &Declarations, name: &str) -> String {
    let function = cast.function();
    let is_return = |&&it: &&StmtId| matches!(function.statements[it].kind, StmtKind::Return(_));
    let returned = cast.statements.iter().filter(is_return).flat_map(|&it| cast.roots(it));
    let (constants, values): (Vec<_>, Vec<_>) = returned.partition(|&it| tree::is_constant(function, it));
    let returns = (values.first().map(|&it| decayed(types.of(cast, it))))
        .or_else(|| cast.result.as_ref().map(|&it| decayed(types.of_role(it).clone())))
        .unwrap_or(if constants.is_empty() { Type::Void } else { Type::INT });
    let mut printer = Printer { cast, types, declarations, name, returns, lines: Vec::new() };
    let top = Nesting { indent: 1, ..Nesting::default() };

    let mut locals: Vec<_> = (cast.roles.iter().enumerate())
        .filter_map(|(role, it)| if let Standing::Local(start) = it.standing { Some((role, start)) } else { None })
        .collect();
    locals.sort_by_key(|(_, start)| start.map(|it| function.expressions[it].span));
    locals.into_iter().for_each(|(role, start)| printer.line(top, printer.declaration(role, start) + ";"));
    cast.excerpt.statements.iter().for_each(|&it| printer.statement(it, top));
    printer.finish(top);

    let parameters: Vec<_> = cast.parameters.iter().map(|&it| printer.declaration(it, None)).collect();
    let parameters = if parameters.is_empty() { "void".into() } else { parameters.join(", ") };
    let heading = declarations.declare(&printer.returns, &format!("{name}({parameters})"));
    format!("{heading} {{\n{}\n}}\n", printer.lines.join("\n"))
}

impl Printer<'_> {
    fn line(&mut self, at: Nesting, text: String) {
        self.lines.push(format!("{:1$}{text}", "", 4 * at.indent));
    }

    /// Hands back what the code goes on to use.
    fn finish(&mut self, top: Nesting) {
        let (cast, function) = (self.cast, self.cast.function());
        let kind = |id: Option<&StmtId>| id.map(|&it| &function.statements[it].kind);
        if self.returns == Type::Void || matches!(kind(cast.excerpt.statements.last()), Some(StmtKind::Return(_))) {
            return;
        }
        let value = match (cast.result.as_ref(), kind(cast.excerpt.after.first())) {
            (Some(&role), _) if decayed(self.types.of_role(role).clone()) == self.returns => {
                cast.roles[role].name.to_string()
            }
            (_, Some(&StmtKind::Return(Some(value)))) => self.constant(tree::integer(function, value).unwrap_or(0)),
            _ => "0".into(),
        };
        self.line(top, format!("return {value};"));
    }

    /// A number as a result, which may have to be a pointer.
    fn constant(&self, value: i64) -> String {
        if value != 0 && self.returns.element().is_some() { format!("(void *){value}") } else { value.to_string() }
    }

    fn declaration(&self, role: usize, start: Option<ExprId>) -> String {
        let declared = self.declarations.declare(self.types.of_role(role), &self.cast.roles[role].name);
        start.map_or(declared.clone(), |it| format!("{declared} = {}", self.assigned(it)))
    }

    /// A hole is known by its name only inside an expression, which a cast makes of it.
    fn assigned(&self, value: ExprId) -> String {
        let text = self.expression(value, ASSIGNMENT);
        match self.cast.callee(value).and_then(|it| it.word) {
            Some(_) => format!("({}){text}", self.declarations.declare(&self.types.of(self.cast, value), "")),
            None => text,
        }
    }

    fn declarations(&self, variables: &[(VarId, Option<ExprId>)]) -> Vec<String> {
        variables
            .iter()
            .filter_map(|&(var, start)| Some(self.declaration(self.cast.role_of(var)?, start) + ";"))
            .collect()
    }

    /// A way out of the code that the draft has no more of.
    fn leaving(&self, at: Nesting) -> String {
        match self.returns {
            _ if (at.loops, at.switches) == (1, 0) && self.cast.excerpt.statements.len() == 1 => "break;",
            Type::Void => "return;",
            Type::Pointer(_) => "return 0;",
            _ => "return -1;",
        }
        .into()
    }

    /// A header, and the statements under it in braces. A lone jump or assignment stays on the header's line.
    fn body(&mut self, at: Nesting, inside: Nesting, header: String, body: StmtId, needs_braces: bool) {
        let (function, first) = (self.cast.function(), self.lines.len());
        let statements =
            if let StmtKind::Block(block) = &function.statements[body].kind { block.clone() } else { vec![body] };
        self.line(at, format!("{header} {{"));
        statements.iter().for_each(|&it| self.statement(it, Nesting { indent: at.indent + 1, ..inside }));
        let is_simple = |&it: &StmtId| {
            tree::children(function, it).is_empty() && !matches!(function.statements[it].kind, StmtKind::Declare(_))
        };
        match self.lines.len() - first {
            1 => self.lines[first] += "}",
            2 if !needs_braces && statements.iter().all(is_simple) => {
                let only = self.lines.split_off(first).remove(1);
                self.line(at, format!("{header} {}", only.trim_start()));
            }
            _ => self.line(at, "}".into()),
        }
    }

    fn statement(&mut self, id: StmtId, at: Nesting) {
        let (cast, function) = (self.cast, self.cast.function());
        let in_loop = Nesting { loops: at.loops + 1, ..at };
        let text = |expr| self.expression(expr, COMMA);
        match function.statements[id].kind {
            _ if cast.dropped.contains(&id) => {}
            StmtKind::Empty | StmtKind::Opaque(_) | StmtKind::MacroLoop { .. } => {}
            StmtKind::Expr(expr) => self.line(at, text(expr) + ";"),
            StmtKind::Declare(ref variables) => {
                self.declarations(variables).into_iter().for_each(|it| self.line(at, it))
            }
            // Names are unique, so braces are not needed for scope.
            StmtKind::Block(ref inside) => inside.iter().for_each(|&it| self.statement(it, at)),
            StmtKind::If { then, .. } if cast.is_open(id) => self.statement(then, at),
            StmtKind::If { condition, then, otherwise } => {
                self.body(at, at, format!("if ({})", text(condition)), then, false);
                let Some(otherwise) = otherwise else { return };
                let first = self.lines.len();
                if let StmtKind::If { .. } = function.statements[otherwise].kind {
                    self.statement(otherwise, at);
                    self.lines.get_mut(first).into_iter().for_each(|it| it.insert_str(4 * at.indent, "else "));
                } else {
                    self.body(at, at, "else".into(), otherwise, false);
                }
                self.lines.pop_if(|it| it.trim() == "else {}");
                if self.lines.len() > first && self.lines[first - 1].trim() == "}" {
                    let next = self.lines.remove(first);
                    self.lines[first - 1] += &format!(" {}", next.trim_start());
                }
            }
            StmtKind::While { condition, body } => {
                self.body(at, in_loop, format!("while ({})", text(cast.test(condition))), body, false)
            }
            StmtKind::DoWhile { body, condition } => {
                let jumps = |it: StmtId| matches!(function.statements[it].kind, StmtKind::Break | StmtKind::Continue);
                if !tree::is_loop(function, id) && !tree::statements(function, &[body]).into_iter().any(jumps) {
                    return self.statement(body, at);
                }
                let test = format!(" while ({});", text(cast.test(condition)));
                self.body(at, in_loop, "do".into(), body, true);
                self.lines.last_mut().into_iter().for_each(|it| *it += &test);
            }
            StmtKind::For { init, condition, step, body } => {
                let clause = |it: Option<ExprId>| it.map(|it| format!(" {}", text(it))).unwrap_or_default();
                let rest = format!("{};{})", clause(condition.map(|it| cast.test(it))), clause(step));
                let first = self.lines.len();
                init.into_iter().for_each(|it| self.statement(it, at));
                let start = if self.lines.len() > first { self.lines.pop() } else { None };
                self.body(
                    at,
                    in_loop,
                    format!("for ({}{rest}", start.as_deref().map_or(";", str::trim_start)),
                    body,
                    false,
                );
            }
            StmtKind::Switch { value, body } => {
                self.body(
                    at,
                    Nesting { switches: at.switches + 1, ..at },
                    format!("switch ({})", text(value)),
                    body,
                    true,
                );
            }
            StmtKind::Case { value, last, body } => {
                let values: Vec<_> = value.into_iter().chain(last).map(text).collect();
                let label = if values.is_empty() { "default".into() } else { format!("case {}", values.join(" ... ")) };
                self.labelled(at, &label, body);
            }
            StmtKind::Label { ref name, body } => self.labelled(at, name, body),
            StmtKind::Goto(ref label) => {
                let is_target = |&it: &StmtId| matches!(&function.statements[it].kind, StmtKind::Label { name, .. } if name == label);
                self.line(
                    at,
                    if cast.statements.iter().any(is_target) { format!("goto {label};") } else { self.leaving(at) },
                );
            }
            StmtKind::Break if at.loops + at.switches > 0 => self.line(at, "break;".into()),
            StmtKind::Continue if at.loops > 0 => self.line(at, "continue;".into()),
            StmtKind::Return(Some(value)) if !cast.roots(id).is_empty() => {
                let value = tree::integer(function, value).map_or_else(|| text(value), |it| self.constant(it));
                self.line(at, format!("return {value};"));
            }
            StmtKind::Break | StmtKind::Continue | StmtKind::Return(_) => self.line(at, self.leaving(at)),
        }
    }

    fn labelled(&mut self, at: Nesting, label: &str, body: StmtId) {
        let first = self.lines.len();
        self.line(Nesting { indent: at.indent - 1, ..at }, format!("{label}:"));
        self.statement(body, at);
        // A label needs a statement, and a declaration is none.
        if self.lines.len() == first + 1 || matches!(self.cast.function().statements[body].kind, StmtKind::Block(_)) {
            self.lines[first] += ";";
        }
    }

    /// In parentheses if it binds less tightly than `context`.
    fn expression(&self, id: ExprId, context: u8) -> String {
        let cast = self.cast;
        if let Some(role) = cast.role(id) {
            return cast.roles[role].name.to_string();
        }
        let at = |it, context| self.expression(it, context);
        let (text, binds) = match *cast.kind(id) {
            ExprKind::Int(value) => (self.integer(id, value), if value < 0 { PREFIX } else { POSTFIX }),
            ExprKind::Float(value) => (if value.is_finite() { format!("{value:?}") } else { "1e999".into() }, PREFIX),
            ExprKind::Text(ref bytes) => {
                (format!("\"{}\"", bytes.iter().map(|&it| escaped(it, b'"')).collect::<String>()), POSTFIX)
            }
            ExprKind::Var(var) => (cast.function().variables[var].name.to_string(), POSTFIX),
            ExprKind::Function(ref name) => (name.to_string(), POSTFIX),
            ExprKind::Unary(op, operand) => {
                (format!("{}{}", op.symbol(), at(operand, PREFIX + u8::from(op.symbol() == "-"))), PREFIX)
            }
            ExprKind::Binary(op, left, right) => {
                let binds = op.precedence();
                // Readers do not know where the operators on bits stand.
                let inner = if matches!(binds, 5..=7 | 10) { PREFIX } else { binds };
                (format!("{} {} {}", at(left, inner), op.symbol(), at(right, inner.max(binds + 1))), binds)
            }
            ExprKind::Assign { op, target, value } => (
                format!("{} {}= {}", at(target, PREFIX), op.map_or("", BinaryOp::symbol), self.assigned(value)),
                ASSIGNMENT,
            ),
            ExprKind::Step { op, target, postfix: true } => (at(target, POSTFIX) + &op.symbol().repeat(2), POSTFIX),
            ExprKind::Step { op, target, .. } => (op.symbol().repeat(2) + &at(target, PREFIX), PREFIX),
            ExprKind::Deref(pointer) => (format!("*{}", at(pointer, PREFIX)), PREFIX),
            ExprKind::AddressOf(place) => (format!("&{}", at(place, PREFIX)), PREFIX),
            ExprKind::Index(base, index) => (format!("{}[{}]", at(base, POSTFIX), at(index, COMMA)), POSTFIX),
            ExprKind::Member { base, .. } if self.types.is_projected(id) => return at(base, context),
            ExprKind::Member { base, ref field, arrow } => {
                let (base, _, arrow) = tree::member(cast.function(), id).unwrap_or((base, field, arrow));
                (format!("{}{}{field}", at(base, POSTFIX), if arrow { "->" } else { "." }), POSTFIX)
            }
            ExprKind::Call { callee, ref arguments } => {
                let name = match cast.callee(id) {
                    Some(it) if it.name == cast.function().name && cast.excerpt.recurs() => self.name.into(),
                    Some(it) => it.name.to_string(),
                    None => at(callee, POSTFIX),
                };
                let arguments = cast.arguments(id).unwrap_or_else(|| arguments.clone());
                let arguments: Vec<_> = arguments.into_iter().map(|it| at(it, ASSIGNMENT)).collect();
                (format!("{name}({})", arguments.join(", ")), POSTFIX)
            }
            ExprKind::Cast(operand) => match self.types.of(cast, id) {
                Type::Unknown => return at(operand, context),
                ty => (format!("({}){}", self.declarations.declare(&ty, ""), at(operand, PREFIX)), PREFIX),
            },
            ExprKind::Select { condition, then, otherwise } => {
                let then = then.map(|it| format!(" {} ", at(it, ASSIGNMENT))).unwrap_or_default();
                (format!("{} ?{then}: {}", at(condition, CHOICE + 1), at(otherwise, CHOICE)), CHOICE)
            }
            ExprKind::Comma(first, second) => (format!("{}, {}", at(first, COMMA), at(second, ASSIGNMENT)), COMMA),
            ExprKind::SizeOf(ref ty) => (format!("sizeof({})", self.declarations.declare(ty, "")), POSTFIX),
            ExprKind::List(_) | ExprKind::Statements(_) | ExprKind::Opaque(_) => ("0".into(), POSTFIX),
        };
        if binds < context { format!("({text})") } else { text }
    }

    /// As the code writes it, where that is a literal.
    fn integer(&self, id: ExprId, value: i64) -> String {
        let written = self.cast.source(id);
        match u8::try_from(value) {
            Ok(byte @ ..128) if written.starts_with('\'') => format!("'{}'", escaped(byte, b'\'')),
            _ if written.starts_with("0x") && written.bytes().all(|it| it.is_ascii_alphanumeric()) => written.into(),
            _ => value.to_string(),
        }
    }
}

fn escaped(byte: u8, quote: u8) -> String {
    match byte {
        b'\n' | b'\t' | b'\r' | b'\\' => byte.escape_ascii().to_string(),
        _ if byte == quote => format!("\\{}", char::from(byte)),
        0 if quote == b'\'' => "\\0".into(),
        b' '..=b'~' => char::from(byte).into(),
        _ => format!("\\{byte:03o}"),
    }
}
