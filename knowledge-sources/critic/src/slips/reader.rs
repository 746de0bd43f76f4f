//! Goes through a function's tokens, and describes each beside all that could stand in its place.

use std::cell::Cell;
use std::rc::Rc;
use std::sync::Arc;

use plansight_model::operator::BinaryOp::{self, *};
use plansight_model::operator::UnaryOp;
use plansight_model::source::{SourceFile, Span};
use plansight_model::syntax::{ExprId, ExprKind, Function, Storage, VarId};
use plansight_model::types::Type;
use rustc_hash::FxHashSet;

use super::census::{self, Census};
use super::classes::{self, constant};
use super::clues::{Clues, scale};
use super::habits::Traits;
use super::layout::{Layout, Part, Role};
use super::phrases::{self, Phrases, Word};
use super::setting::Course;
use crate::edits::{Token, as_variable, is_compatible};

/// A variable is weighed against no more others than this. They are taken from those that are mentioned nearest.
const MOST_RIVALS: usize = 24;
const REACH: usize = 150;
/// In a function with no more variables than this, all are looked at.
const FEW_VARIABLES: usize = 48;

pub(super) struct Reader<'a> {
    pub file: &'a SourceFile,
    pub lengths: &'a [(VarId, VarId)],
    pub layout: Layout<'a>,
    pub traits: Vec<Traits>,
    /// By loop.
    pub courses: Vec<Course>,
    pub no_course: Course,
    pub census: Census,
    phrases: Rc<Phrases>,
    name_classes: Vec<Cell<Option<u8>>>,
}

/// A token that is in question.
pub(super) struct Spot {
    pub expr: ExprId,
    pub line: u32,
    pub unit: usize,
    /// The loop that it is in, or sets up.
    pub focus: Option<usize>,
    pub sibling_letters: u128,
    pub target_letters: u128,
}

/// Another token for that of an expression.
#[derive(Clone, Copy)]
pub(super) struct Guess {
    pub expr: ExprId,
    /// Where the token starts.
    pub at: u32,
    pub written: Token,
    pub token: Token,
}

impl<'a> Reader<'a> {
    pub fn new(file: &'a Arc<SourceFile>, syntax: &'a Function, lengths: &'a [(VarId, VarId)]) -> Self {
        let (layout, phrases) = (Layout::of(syntax), Phrases::of(file));
        let traits = syntax.variables.iter().zip(&layout.by_variable).map(|(variable, mentions)| {
            let named = phrases.count(phrases::word(variable.name.as_bytes()), variable.scope);
            let seen = mentions.iter().filter(|&&it| layout.mentions[it].expr.is_some()).count();
            Traits {
                name: classes::of_name(&variable.name),
                letters: classes::letters(&variable.name),
                hidden: named.saturating_sub(seen + 1),
                declared: file.line(variable.scope.start),
            }
        });
        let traits = traits.collect();
        let census = Census::of(&layout);
        let name_classes = vec![Cell::new(None); syntax.expressions.len()];
        let (courses, no_course) = Default::default();
        let mut reader = Self { file, lengths, layout, traits, courses, no_course, census, phrases, name_classes };
        reader.courses = reader.layout.loops.iter().map(|it| reader.course(Some(it))).collect();
        reader.no_course = reader.course(None);
        reader
    }

    pub fn name_class(&self, id: ExprId) -> Option<u8> {
        let known = &self.name_classes[id.index()];
        known.set(known.get().or_else(|| match self.layout.syntax.expressions[id].kind {
            ExprKind::Var(var) => Some(self.traits[var.index()].name),
            _ => classes::name(self.layout.syntax, id).map(classes::of_name),
        }));
        known.get()
    }

    /// Describes every guess at the tokens that are `wanted`.
    pub fn read(&self, wanted: impl Fn(u32) -> bool, mut visit: impl FnMut(Guess, &Clues)) {
        let (mut clues, mut seen) = (Clues::default(), FxHashSet::default());
        for &expr in &self.layout.order {
            let Some((written, place)) = self.token(expr) else { continue };
            let at = self.phrases.start(place);
            // A macro may repeat its argument.
            if !wanted(at) || !seen.insert(at) {
                continue;
            }
            let others = self.others(expr, written);
            if others.is_empty() {
                continue;
            }
            let spot = self.spot(expr);
            clues.rewind(0);
            clues.about("token");
            clues.put("rivals", scale(others.len()));
            self.describe_setting(&spot, &mut clues);
            clues.about("written");
            self.describe_token(expr, [written, written], place, &mut clues);
            let own = self.layout.first_mention(expr);
            if let Token::Variable(var) = written {
                clues.about("first");
                self.describe_variable(&spot, Some(var), own, None, &mut clues);
            } else {
                self.describe_operands(&spot, &mut clues);
            }
            let shared = clues.about("second");
            for token in others {
                clues.rewind(shared);
                if let (Token::Variable(var), Token::Variable(rival)) = (token, written) {
                    clues.about("second");
                    self.describe_variable(&spot, Some(var), own, Some(rival), &mut clues);
                }
                clues.about("other");
                self.describe_token(expr, [token, written], place, &mut clues);
                self.describe_pair(written, token, &mut clues);
                visit(Guess { expr, at, written, token }, &clues);
            }
        }
    }

    /// An expression's own token with its place in the file, unless a macro made it.
    fn token(&self, id: ExprId) -> Option<(Token, usize)> {
        let syntax = self.layout.syntax;
        let (own, span) = (syntax.expressions[id].span, |id: ExprId| syntax.expressions[id].span);
        let between = |left, right| Span { start: span(left).end, end: span(right).start };
        let (token, span) = match syntax.expressions[id].kind {
            ExprKind::Var(var) if syntax.variables[var].storage != Storage::Global => (Token::Variable(var), own),
            ExprKind::Int(value) => (Token::Number(value), own),
            ExprKind::Unary(UnaryOp::Negate, _) => (Token::Number(constant(syntax, id).filter(|&it| it == -1)?), own),
            ExprKind::Binary(op, left, right) | ExprKind::Assign { op: Some(op), target: left, value: right } => {
                (Token::Operator(op), between(left, right))
            }
            ExprKind::Step { op, target, postfix: true } => {
                (Token::Operator(op), Span { start: span(target).end, ..own })
            }
            ExprKind::Step { op, .. } => (Token::Operator(op), own),
            _ => return None,
        };
        Some((token, self.phrases.find(span, self.word(id, token))?))
    }

    fn word(&self, id: ExprId, token: Token) -> Word {
        let syntax = self.layout.syntax;
        match (token, &syntax.expressions[id].kind) {
            (Token::Variable(var), _) => phrases::word(syntax.variables[var].name.as_bytes()),
            (Token::Number(value), _) => phrases::number(value),
            (Token::Operator(op), ExprKind::Assign { .. }) => phrases::word(&[op.symbol().as_bytes()[0], b'=']),
            (Token::Operator(op), ExprKind::Step { .. }) => phrases::word(&[op.symbol().as_bytes()[0]; 2]),
            (Token::Operator(op), _) => phrases::word(op.symbol().as_bytes()),
        }
    }

    fn others(&self, id: ExprId, written: Token) -> Vec<Token> {
        let expr = &self.layout.syntax.expressions[id];
        match written {
            _ if self.is_idiom(id) => Vec::new(),
            Token::Variable(var) => self.rivals(id, var).into_iter().map(Token::Variable).collect(),
            Token::Number(value) => [-1, 1]
                .into_iter()
                .filter_map(|it| value.checked_add(it))
                .filter(|&it| it >= -1)
                .map(Token::Number)
                .collect(),
            Token::Operator(op) => {
                let all: &[BinaryOp] = match op {
                    Add | Sub if matches!(expr.kind, ExprKind::Step { .. }) || expr.ty.element().is_some() => {
                        &[Add, Sub]
                    }
                    Add | Sub | Mul | Div | Rem => &[Add, Sub, Mul, Div, Rem],
                    _ if op.is_comparison() => &[Lt, Le, Gt, Ge, Eq, Ne],
                    _ => &[],
                };
                all.iter().filter(|&&it| it != op).map(|&it| Token::Operator(it)).collect()
            }
        }
    }

    /// Right code that is too rare for the forests to have learnt it.
    fn is_idiom(&self, id: ExprId) -> bool {
        let unit = &self.layout.units[self.layout.node(id).unit];
        let is_in_header = matches!(unit.part, Part::Start | Part::LoopTest | Part::Step);
        is_in_header && unit.within.is_some_and(|it| self.courses[it].wraps) || self.is_narrowed(id)
    }

    /// It is one side of `c = (unsigned char)c`. The clues pass over casts, and would take that for `c = c`.
    fn is_narrowed(&self, id: ExprId) -> bool {
        let (layout, expressions) = (&self.layout, &self.layout.syntax.expressions);
        matches!(layout.node(id).parent.map(|it| &expressions[it].kind), Some(&ExprKind::Assign { op: None, target, value })
            if matches!(expressions[value].kind, ExprKind::Cast(_)) && layout.hashes[target.index()] == layout.hashes[value.index()])
    }

    fn rivals(&self, id: ExprId, var: VarId) -> Vec<VarId> {
        let (layout, variables) = (&self.layout, &self.layout.syntax.variables);
        let (own, at, span) = (&variables[var], layout.node(id).mentions.start, layout.syntax.expressions[id].span);
        let mut rivals: Vec<_> = if variables.len() <= FEW_VARIABLES {
            variables.indices().collect()
        } else {
            layout.mentions[at.saturating_sub(REACH)..].iter().take(2 * REACH).map(|it| it.var).collect()
        };
        rivals.sort_unstable();
        rivals.dedup();
        rivals.retain(|&it| {
            let other = &variables[it];
            own.ty != Type::Unknown
                && other.scope.contains(span)
                && is_compatible(&other.ty, &own.ty)
                && other.name != own.name
        });
        if rivals.len() > MOST_RIVALS {
            let distance = |&it: &VarId| {
                let nearest = [layout.uses(it, 0..at).last(), layout.uses(it, at..usize::MAX).first()];
                nearest.into_iter().flatten().map(|it| it.abs_diff(at)).min()
            };
            rivals.sort_by_cached_key(distance);
            rivals.truncate(MOST_RIVALS);
        }
        rivals
    }

    fn spot(&self, expr: ExprId) -> Spot {
        let (layout, node) = (&self.layout, self.layout.node(expr));
        let unit = &layout.units[node.unit];
        let end = unit.mentions.end;
        let next_loop = |mention: usize| {
            let next = layout.uses(layout.mentions[mention].var, end..usize::MAX).first()?;
            layout.unit_of(*next).within.filter(|&it| layout.loops[it].mentions.start >= end)
        };
        let started = unit.sets.filter(|&it| layout.mentions[it].role == Role::Assigned).and_then(next_loop);
        let letters =
            |id: Option<ExprId>| id.and_then(|it| classes::name(layout.syntax, it)).map_or(0, classes::letters);
        let root = std::iter::successors(Some(expr), |&it| layout.node(it).parent).last();
        let span = layout.syntax.expressions[expr].span;
        Spot {
            expr,
            line: self.file.line(span.start),
            unit: node.unit,
            focus: started.or(unit.within),
            sibling_letters: letters(node.sibling.or(node.parent).filter(|&it| it != expr)),
            target_letters: unit
                .sets
                .map_or_else(|| letters(root), |it| self.traits[layout.mentions[it].var.index()].letters),
        }
    }

    /// For an operator or a number, the variables that it works on take the place of a variable and its rival.
    fn describe_operands(&self, spot: &Spot, clues: &mut Clues) {
        let layout = &self.layout;
        let (operation, sides) = self.operation(spot.expr);
        let [left, right] = sides.map(|side| layout.first_mention(side?));
        let wider = || {
            let last = layout.node(operation).mentions.clone().next_back().filter(|&it| Some(it) != left);
            last.or_else(|| layout.first_mention(layout.node(operation).sibling?))
        };
        let sets = layout.units[spot.unit].sets;
        let mentions = [left.or(sets), right.or_else(wider).or(sets.filter(|_| left.is_some() && left != sets))];
        let [first, second] = mentions.map(|it| it.map(|it| layout.mentions[it].var));
        clues.about("first");
        self.describe_variable(spot, first, mentions[0], None, clues);
        clues.about("second");
        self.describe_variable(spot, second, mentions[1], first, clues);
    }

    fn describe_token(&self, id: ExprId, [token, written]: [Token; 2], place: usize, clues: &mut Clues) {
        let (operator, number) = match token {
            Token::Variable(_) => (None, None),
            Token::Operator(op) => (Some(op as u8), None),
            Token::Number(value) => (None, Some(value)),
        };
        clues.maybe("operator", operator);
        clues.maybe("number", number.map(classes::of_number));
        let word = self.word(id, token);
        clues.put("in_function", scale(self.phrases.count(word, self.layout.syntax.span)));
        let sibling = self.layout.node(id).sibling.map(|it| &self.layout.syntax.expressions[it].ty);
        let spare = match (sibling, number) {
            (Some(&Type::Array(_, Some(length))), Some(index)) => {
                Some(((i64::from(length) - index).clamp(-1, 3) + 1) as u8)
            }
            _ => None,
        };
        clues.maybe("spare_elements", spare);
        let peers = (!matches!(token, Token::Variable(_))).then(|| census::peers(&self.layout, id, token));
        for (index, name) in ["left_peers", "right_peers", "like_peers"].into_iter().enumerate() {
            let others = |it: [_; 3]| self.census.count(it[index]).saturating_sub((token == written).into());
            clues.maybe(name, peers.map(|it| scale(others(it))));
        }
        self.phrases.describe(place, word, clues);
    }

    fn describe_pair(&self, written: Token, other: Token, clues: &mut Clues) {
        let pair = if let (Token::Variable(a), Token::Variable(b)) = (written, other) { Some([a, b]) } else { None };
        let variables = pair.map(|pair| pair.map(|it| &self.layout.syntax.variables[it]));
        let traits = pair.map(|pair| pair.map(|it| &self.traits[it.index()]));
        clues.maybe("same_type", variables.map(|[a, b]| (a.ty == b.ty).into()));
        clues.maybe("declared_later", variables.map(|[a, b]| (a.scope.start < b.scope.start).into()));
        clues.maybe("like_written", traits.map(|[a, b]| classes::likeness(a.letters, b.letters)));
        let is_copy = |[to, from]: [VarId; 2]| {
            let starts = self.layout.by_variable[to.index()].iter().take(2).map(|&it| &self.layout.mentions[it]);
            let mut values = starts.filter(|it| it.role == Role::Assigned).filter_map(|it| it.sibling);
            values.any(|it| as_variable(self.layout.syntax, classes::bare(self.layout.syntax, it)) == Some(from))
        };
        clues.maybe("copy_kind", pair.map(|[a, b]| u8::from(is_copy([a, b])) + 2 * u8::from(is_copy([b, a]))));
        clues.put("is_greater", other > written);
    }
}
