//! A property: every plan is still recognised after its code is rewritten in ways that keep its behaviour.

use std::collections::HashSet;
use std::sync::Arc;

use plansight_model::operator::BinaryOp;
use plansight_model::source::{SourceFile, Span};
use plansight_model::syntax::{ExprId, ExprKind, Function, StmtId, StmtKind, Storage};
use plansight_parser::Project;
use serde_json::Value;

use crate::support::{Sandbox, in_repository};

const SEEDS: u64 = 8;

/// Prints a function again, taking one of the equivalent spellings of each construct at random.
struct Respeller<'a> {
    file: &'a SourceFile,
    function: &'a Function,
    random: fastrand::Rng,
    fresh_names: u32,
}

impl Respeller<'_> {
    fn function(&mut self) -> String {
        let body = self.function.statements[self.function.body].span;
        let text = self.text(Span { end: body.start, ..self.function.span }) + &self.statement(self.function.body);
        self.renamed(&text)
    }

    /// Gives every variable a name that says nothing.
    fn renamed(&self, text: &str) -> String {
        let mut result = String::new();
        for piece in text.as_bytes().chunk_by(|a, b| is_name_byte(*a) && is_name_byte(*b)) {
            let piece = String::from_utf8_lossy(piece);
            let is_other_name = [".", "->", "struct", "'", "%", "\\"].iter().any(|it| result.trim_end().ends_with(it))
                && !result.ends_with("% ");
            let variable = self.function.variables.position(|it| *it.name == *piece && it.storage != Storage::Global);
            result += &variable.filter(|_| !is_other_name).map_or(piece.into_owned(), |it| format!("q{}", it.index()));
        }
        result
    }

    fn text(&self, span: Span) -> String {
        self.file.text(span).into_owned()
    }

    fn fresh(&mut self) -> String {
        self.fresh_names += 1;
        format!("z{}", self.fresh_names)
    }

    fn statement(&mut self, id: StmtId) -> String {
        let statement = &self.function.statements[id];
        match &statement.kind {
            StmtKind::Block(inner) => {
                format!("{{\n{}\n}}", inner.iter().map(|&it| self.statement(it)).collect::<Vec<_>>().join("\n"))
            }
            &StmtKind::Expr(expr) => self.effect(expr),
            &StmtKind::Return(Some(value)) => format!("return {};", self.value(value)),
            &StmtKind::If { condition, then, otherwise } => self.conditional(condition, then, otherwise),
            &StmtKind::While { condition, body } => self.repeat(Some(condition), body, None),
            &StmtKind::For { init, condition, step, body } => {
                let init = init.map_or(String::new(), |it| self.text(self.function.statements[it].span));
                format!("{{ {};\n{} }}", init.trim_end_matches(';'), self.repeat(condition, body, step))
            }
            &StmtKind::DoWhile { body, condition } => {
                format!("do {{ {} }} while ({});", self.statement(body), self.condition(condition))
            }
            _ => self.text(statement.span),
        }
    }

    fn conditional(&mut self, condition: ExprId, then: StmtId, otherwise: Option<StmtId>) -> String {
        let (then, other) = (self.statement(then), otherwise.map_or(String::new(), |it| self.statement(it)));
        match (self.random.u8(..4), &self.function.expressions[condition].kind) {
            (0, _) => format!("if (!({})) {{ {other} }} else {{ {then} }}", self.condition(condition)),
            (1, &ExprKind::Binary(BinaryOp::And, left, right)) if otherwise.is_none() => {
                format!("if ({}) {{ if ({}) {{ {then} }} }}", self.condition(left), self.condition(right))
            }
            (2, _) => {
                let (flag, test) = (self.fresh(), self.condition(condition));
                format!("{{ int {flag} = ({test}) ? 1 : 0; if ({flag}) {{ {then} }} else {{ {other} }} }}")
            }
            _ => format!("if ({}) {{ {then} }} else {{ {other} }}", self.condition(condition)),
        }
    }

    fn repeat(&mut self, condition: Option<ExprId>, body: StmtId, step: Option<ExprId>) -> String {
        let test = condition.map_or("1".into(), |it| self.condition(it));
        let (body, step) = (self.statement(body), step.map_or(String::new(), |it| self.value(it)));
        let jumps = |word| body.contains(word);
        match self.random.u8(..4) {
            0 if !jumps("continue") => format!("while ({test}) {{ {body} {step}; }}"),
            1 => format!("for (;; {step}) {{ if (!({test})) break; {body} }}"),
            2 if !jumps("continue") && !jumps("break") => {
                let again = self.fresh();
                format!("{{ {again}: if ({test}) {{ {body} {step}; goto {again}; }} }}")
            }
            _ => format!("for (; {test}; {step}) {{ {body} }}"),
        }
    }

    /// An expression statement, whose value does not matter.
    fn effect(&mut self, id: ExprId) -> String {
        let expressions = &self.function.expressions;
        match expressions[id].kind {
            ExprKind::Step { op, target, .. } if self.is_pure(target) => {
                let (target, op) = (self.value(target), op.symbol());
                [format!("{op}{op}{target};"), format!("{target} {op}= 1;"), format!("{target} = {target} {op} 1;")]
                    [self.random.usize(..3)]
                .clone()
            }
            ExprKind::Assign { op: None, target, value } if self.is_pure(id) || self.is_pure(target) => {
                let (place, kept) = (self.value(target), self.fresh());
                match expressions[value].kind {
                    ExprKind::Select { condition, then: Some(then), otherwise } if self.random.bool() => {
                        let (test, then, otherwise) =
                            (self.condition(condition), self.value(then), self.value(otherwise));
                        format!("if ({test}) {place} = {then}; else {place} = {otherwise};")
                    }
                    _ if self.random.bool() => {
                        format!("{{ __typeof__({place}) {kept} = {}; {place} = {kept}; }}", self.value(value))
                    }
                    _ => format!("{place} = {};", self.value(value)),
                }
            }
            _ => self.value(id) + ";",
        }
    }

    fn condition(&mut self, id: ExprId) -> String {
        let value = self.value(id);
        if self.random.u8(..4) == 0 { format!("{value} != 0") } else { value }
    }

    fn value(&mut self, id: ExprId) -> String {
        let expr = &self.function.expressions[id];
        let respell = self.random.bool();
        let text = match expr.kind {
            ExprKind::Binary(op, left, right) => self.binary(op, left, right, respell),
            ExprKind::Unary(op, operand) => format!("{}{}", op.symbol(), self.value(operand)),
            ExprKind::Index(array, index) if respell => format!("*({} + {})", self.value(array), self.value(index)),
            ExprKind::Index(array, index) => format!("{}[{}]", self.value(array), self.value(index)),
            ExprKind::Deref(pointer) if respell => format!("{}[0]", self.value(pointer)),
            ExprKind::Member { base, ref field, arrow: true } if respell => format!("(*{}).{field}", self.value(base)),
            ExprKind::Assign { op: Some(op), target, value } if respell && self.is_pure(target) => {
                format!("{} = {}", self.value(target), self.binary(op, target, value, true))
            }
            ExprKind::Select { condition, then: Some(then), otherwise } if respell => {
                format!("!{} ? {} : {}", self.value(condition), self.value(otherwise), self.value(then))
            }
            ExprKind::Var(_) | ExprKind::Int(_) => return self.text(expr.span),
            _ => self.text(expr.span),
        };
        format!("({text})")
    }

    fn binary(&mut self, op: BinaryOp, left: ExprId, right: ExprId, respell: bool) -> String {
        use BinaryOp::*;
        let can_swap = respell && self.is_pure(left) && self.is_pure(right) && self.random.bool();
        let (a, b) = (self.value(left), self.value(right));
        let other = |pairs: [(BinaryOp, BinaryOp); 3]| {
            pairs.into_iter().flat_map(|(a, b)| [(a, b), (b, a)]).find(|it| it.0 == op).map_or(op, |it| it.1).symbol()
        };
        match op {
            Add | Mul | BitAnd | BitOr | BitXor | Lt | Le | Gt | Ge | Eq | Ne if can_swap => {
                format!("{b} {} {a}", other([(Lt, Gt), (Le, Ge), (Eq, Eq)]))
            }
            Lt | Le | Gt | Ge | Eq | Ne if respell => format!("!({a} {} {b})", other([(Lt, Ge), (Le, Gt), (Eq, Ne)])),
            And | Or if respell => format!("!(!{a} {} !{b})", if op == And { "||" } else { "&&" }),
            _ => format!("{a} {} {b}", op.symbol()),
        }
    }

    fn is_pure(&self, id: ExprId) -> bool {
        let span = self.function.expressions[id].span;
        let mut inside = self.function.expressions.iter().filter(|it| span.contains(it.span));
        !inside.any(|it| matches!(it.kind, ExprKind::Call { .. } | ExprKind::Assign { .. } | ExprKind::Step { .. }))
    }
}

fn is_name_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

fn must_match(function: &str) -> bool {
    function == "plan" || function.starts_with("variant_") || function.starts_with("example_")
}

fn respelled(file: &Arc<SourceFile>, seed: u64) -> String {
    let (mut text, mut done) = (String::new(), 0);
    for function in Project::isolated(file.clone()).unit(file).functions.iter().filter(|it| must_match(&it.name)) {
        text += &file.text(Span { start: done, end: function.span.start });
        text += &Respeller { file, function, random: fastrand::Rng::with_seed(seed), fresh_names: 0 }.function();
        done = function.span.end;
    }
    text + &file.text(Span::new(done as usize, file.bytes.len()))
}

#[test]
fn every_plan_survives_rewrites_that_keep_its_behaviour() {
    let sandbox = Sandbox::new();
    for family in std::fs::read_dir(in_repository("plan-library")).unwrap() {
        for path in std::fs::read_dir(family.unwrap().path()).into_iter().flatten().map(|it| it.unwrap().path()) {
            let Some(plan) = path.file_name().unwrap().to_str().unwrap().strip_suffix(".plan.c") else { continue };
            let file = Arc::new(SourceFile::new(&path, std::fs::read(&path).unwrap()));
            sandbox.write(&format!("{plan}/original.c"), &file.bytes);
            (0..SEEDS).for_each(|seed| _ = sandbox.write(&format!("{plan}/{seed}.c"), respelled(&file, seed)));
        }
    }

    let answer = sandbox.run(&["recognize", ".", "--format", "json"]).json();
    let functions = || answer["functions"].as_array().unwrap().iter();
    let key = |function: &Value| {
        let plan = function["file"].as_str().unwrap().trim_start_matches("./").split('/').next().unwrap();
        (plan.to_owned(), function["name"].as_str().unwrap().to_owned())
    };
    let is_recognised =
        |function: &Value| function["plans"].as_array().unwrap().iter().any(|it| it["plan"] == key(function).0);
    // Lint sees to the originals. It leaves out the few forms that have a parameter where their plan needs a constant.
    let is_original = |function: &Value| function["file"].as_str().unwrap().ends_with("original.c");
    let wanted: HashSet<_> = functions().filter(|it| is_original(it) && is_recognised(it)).map(key).collect();
    let (mut tried, mut lost) = (0, Vec::new());
    for function in functions().filter(|it| !is_original(it) && must_match(&key(it).1) && wanted.contains(&key(it))) {
        let file = function["file"].as_str().unwrap();
        tried += 1;
        if !is_recognised(function) {
            let [first, last] = ["line", "end_line"].map(|key| function[key].as_u64().unwrap() as usize);
            let source = std::fs::read_to_string(sandbox.folder().join(file)).unwrap();
            let code: Vec<_> = source.lines().take(last).skip(first - 1).collect();
            lost.push(format!("{file}: {}", code.join(" ")));
        }
    }
    assert!(tried > 1000, "only {tried} functions were rewritten");
    assert!(lost.is_empty(), "{} of {tried} are no longer recognised:\n{}", lost.len(), lost.join("\n"));
}
