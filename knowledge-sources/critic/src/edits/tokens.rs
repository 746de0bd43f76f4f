//! Edits of one operator, constant or variable.

use plansight_model::operator::BinaryOp::{self, *};
use plansight_model::operator::UnaryOp;
use plansight_model::source::Span;
use plansight_model::syntax::{Expr, ExprId, ExprKind, Storage, VarId};
use plansight_model::types::Type;

use super::tree::{self, Site};
use super::{Edit, Manner, Place, Token};
use crate::version::Version;

/// In a function with more variables than this, only those that the edited code has are tried in one another's place.
const FEW_VARIABLES: usize = 16;

/// The operators that are written for one another.
const KINDRED: [&[BinaryOp]; 5] =
    [&[Lt, Le, Gt, Ge, Eq, Ne], &[Add, Sub, Mul, Div, Rem], &[Shl, Shr], &[BitAnd, BitOr, BitXor], &[And, Or]];

struct Editor<'a, 'b> {
    version: Version<'a>,
    site: Site,
    edits: &'b mut Vec<Edit>,
}

pub(super) fn add(version: Version, sites: &[Site], wanted: Option<VarId>, edits: &mut Vec<Edit>) {
    let syntax = version.syntax();
    let mentioned = sites
        .iter()
        .filter_map(|it| if let ExprKind::Var(var) = syntax.expressions[it.id].kind { Some(var) } else { None });
    let all = syntax.variables.indices().filter(|_| syntax.variables.len() <= FEW_VARIABLES);
    let mut variables: Vec<_> = wanted.into_iter().chain(mentioned).chain(all).collect();
    variables.sort_unstable();
    variables.dedup();
    for &site in sites {
        let mut editor = Editor { version, site, edits };
        editor.operator();
        editor.constant();
        editor.variable(&variables);
        editor.shift();
        editor.fraction();
    }
}

/// Whether one variable can be written for another with no complaint from a compiler.
pub(crate) fn is_compatible(a: &Type, b: &Type) -> bool {
    match (a.element(), b.element()) {
        (Some(a), Some(b)) => a == b,
        _ => a == b || a.is_integer() && b.is_integer() || a.is_float() && b.is_float(),
    }
}

/// Where a symbol is, if the source has it and only parentheses between two places. A macro's is not there.
pub(super) fn symbol(version: Version, start: u32, end: u32, symbol: &str) -> Option<Span> {
    let between = version.bytes(Span { start, end });
    let is_symbol = |byte: &u8| !byte.is_ascii_whitespace() && !b"()".contains(byte);
    let (first, last) = (between.iter().position(is_symbol)?, between.iter().rposition(is_symbol)?);
    (&between[first..=last] == symbol.as_bytes()).then(|| Span::new(start as usize + first, start as usize + last + 1))
}

/// Whether an expression has no parentheses around it.
pub(super) fn is_bare(version: Version, id: ExprId) -> bool {
    let (Span { start, end }, bytes) = (version.syntax().expressions[id].span, &version.file.bytes);
    !(bytes[..start as usize].trim_ascii_end().ends_with(b"(")
        && bytes[end as usize..].trim_ascii_start().starts_with(b")"))
}

fn binds_as(op: BinaryOp) -> BinaryOp {
    match op {
        Sub => Add,
        Div | Rem => Mul,
        Shr => Shl,
        _ if op.is_comparison() => Lt,
        _ => op,
    }
}

impl<'a> Editor<'a, '_> {
    fn get(&self, id: ExprId) -> &'a Expr {
        &self.version.syntax().expressions[id]
    }

    fn push(
        &mut self,
        manner: Manner,
        at: Span,
        text: String,
        change: impl Fn(&mut plansight_model::syntax::Function, Expr) -> Expr + 'static,
    ) -> &mut Edit {
        let id = self.site.id;
        self.edits
            .push(Edit::new(manner, self.site.place, at, text, move |function| tree::rewrite(function, id, &change)));
        let edit = self.edits.last_mut().expect("it was just pushed");
        edit.sets[0] = self.site.sets;
        edit
    }

    /// Whether an operator of another precedence would take other operands.
    fn is_among_operators(&self, left: ExprId, right: ExprId, of: BinaryOp) -> bool {
        let is_bare = |id: ExprId| is_bare(self.version, id);
        let is_kin = |id: ExprId| matches!(self.get(id).kind, ExprKind::Binary(op, ..) if KINDRED.iter().any(|it| it.contains(&op) && it.contains(&of)));
        [left, right].into_iter().any(|it| is_kin(it) && is_bare(it))
            || self.site.parent.is_some_and(is_kin) && is_bare(self.site.id)
    }

    fn operator(&mut self) -> Option<()> {
        let expr = self.get(self.site.id);
        let kindred = |op: BinaryOp, ty: &'a Type| {
            let fits = move |it: &BinaryOp| {
                ty.element().is_none() && (!ty.is_float() || *it != Rem) || matches!(it, Add | Sub)
            };
            KINDRED
                .into_iter()
                .filter(move |it| it.contains(&op))
                .flatten()
                .copied()
                .filter(move |it| *it != op && fits(it))
        };
        match expr.kind {
            ExprKind::Binary(op, left, right) => {
                let at = symbol(self.version, self.get(left).span.end, self.get(right).span.start, op.symbol())?;
                let is_fixed = self.is_among_operators(left, right, op);
                // Nodes have no order, and nor has the null pointer.
                let is_unordered = matches!(self.get(left).ty.element(), Some(Type::Record(_)))
                    && !matches!(op, Add | Sub)
                    || self.get(left).ty.element().is_some()
                        && matches!(self.get(right).kind, ExprKind::Int(_) | ExprKind::Cast(_));
                let fits = |&it: &BinaryOp| {
                    (!is_fixed || binds_as(it) == binds_as(op)) && !(is_unordered && (Lt..=Ge).contains(&it))
                };
                for other in kindred(op, &expr.ty).filter(fits) {
                    let manner = match (op, other) {
                        (Lt, Le) | (Gt, Ge) | (Le, Lt) | (Ge, Gt) => Manner::Strictness(matches!(other, Le | Ge)),
                        _ if op.is_comparison() => Manner::Comparison,
                        _ => Manner::Operator(Some(op), Some(other)),
                    };
                    self.push(manner, at, other.symbol().into(), move |_, mut expr| {
                        if let ExprKind::Binary(op, ..) = &mut expr.kind {
                            *op = other;
                        }
                        expr
                    })
                    .token = Some(Token::Operator(other));
                }
            }
            ExprKind::Assign { op, target, value } => {
                let spell = |op: Option<BinaryOp>| format!("{}=", op.map_or("", BinaryOp::symbol));
                let at = symbol(self.version, self.get(target).span.end, self.get(value).span.start, &spell(op))?;
                let is_number = expr.ty.is_integer() || expr.ty.is_float();
                let others = op.into_iter().flat_map(|op| kindred(op, &expr.ty));
                for other in others.chain((op.is_none() && is_number).then_some(Add)) {
                    self.push(Manner::Operator(op, Some(other)), at, spell(Some(other)), move |_, mut expr| {
                        if let ExprKind::Assign { op, .. } = &mut expr.kind {
                            *op = Some(other);
                        }
                        expr
                    })
                    .token = Some(Token::Operator(other));
                }
            }
            ExprKind::Step { op, target, postfix } => {
                let (other, inner) = (if op == Add { Sub } else { Add }, self.get(target).span);
                let (start, end) = if postfix { (inner.end, expr.span.end) } else { (expr.span.start, inner.start) };
                let at = symbol(self.version, start, end, &op.symbol().repeat(2))?;
                self.push(Manner::Direction, at, other.symbol().repeat(2), move |_, mut expr| {
                    if let ExprKind::Step { op, .. } = &mut expr.kind {
                        *op = other;
                    }
                    expr
                })
                .token = Some(Token::Operator(other));
            }
            _ => {}
        }
        Some(())
    }

    fn constant(&mut self) {
        let expr = self.get(self.site.id);
        let (value, digits) = match expr.kind {
            ExprKind::Int(value) => (value, expr.span),
            ExprKind::Unary(UnaryOp::Negate, inner) if matches!(self.get(inner).kind, ExprKind::Int(1)) => {
                (-1, self.get(inner).span)
            }
            _ => return,
        };
        let text = self.version.bytes(digits);
        let is_negated = value == 1
            && self.site.parent.is_some_and(|it| matches!(self.get(it).kind, ExprKind::Unary(UnaryOp::Negate, _)));
        if is_negated || !(text.first().is_some_and(u8::is_ascii_digit) || text.starts_with(b"-")) {
            return;
        }
        for other in [value.wrapping_sub(1), value.wrapping_add(1)].into_iter().filter(|&it| it >= -1) {
            let spelled = if text.starts_with(b"0x") && other >= 0 { format!("{other:#x}") } else { other.to_string() };
            let sum = self.site.parent.map(|it| self.get(it)).filter(|_| other == 0);
            let kept = sum.and_then(|sum| match sum.kind {
                ExprKind::Binary(Add | Sub, left, right)
                    if right == self.site.id && self.get(left).span.start == sum.span.start =>
                {
                    Some((sum.span, self.version.text(self.get(left).span)))
                }
                _ => None,
            });
            let (at, spelled) = kept.unwrap_or((expr.span, spelled));
            self.push(Manner::Constant(value, other), at, spelled, move |_, expr| Expr {
                kind: ExprKind::Int(other),
                ..expr
            })
            .token = Some(Token::Number(other));
        }
    }

    fn variable(&mut self, others: &[VarId]) {
        let (expr, variables) = (self.get(self.site.id), &self.version.syntax().variables);
        let ExprKind::Var(own) = expr.kind else { return };
        if self.version.bytes(expr.span) != variables[own].name.as_bytes() {
            return;
        }
        let is_assigned = self.site.parent.is_some_and(|it| {
            matches!(self.get(it).kind, ExprKind::Assign { target, .. } | ExprKind::Step { target, .. } if target == self.site.id)
        });
        for &var in others {
            let other = &variables[var];
            let is_visible =
                other.scope.contains(expr.span) && other.name != variables[own].name && !other.name.is_empty();
            let is_fixed =
                matches!(other.ty, Type::Array(..)) || other.storage == Storage::Global && other.ty == Type::Unknown;
            if is_visible && is_compatible(&other.ty, &variables[own].ty) && !(is_assigned && is_fixed) {
                let ty = other.ty.clone();
                let change = move |_: &mut _, expr| Expr { kind: ExprKind::Var(var), ty: ty.clone(), ..expr };
                let within = self.site.parent.map(|it| std::mem::discriminant(&self.get(it).kind));
                let edit = self.push(Manner::Variable, expr.span, other.name.to_string(), change);
                (edit.token, edit.replaced) = (Some(Token::Variable(var)), Some((own, within)));
                (edit.variable, edit.sets[1]) = (Some(var), is_assigned.then_some(var));
            }
        }
    }

    /// One more or one less for a bound, an index, or a value that is assigned.
    fn shift(&mut self) {
        let expr = self.get(self.site.id);
        let is_whole = match self.site.parent.map(|it| &self.get(it).kind) {
            None => self.site.place == Place::Start || self.site.place == Place::Work,
            Some(&ExprKind::Assign { op: None, value: last, .. } | &ExprKind::Index(_, last)) => last == self.site.id,
            Some(&ExprKind::Binary(op, _, last)) => {
                last == self.site.id && op.is_comparison() && self.site.place == Place::LoopTest
            }
            _ => false,
        };
        let takes_more = match expr.kind {
            ExprKind::Var(_) | ExprKind::Member { .. } | ExprKind::Call { .. } => true,
            ExprKind::Binary(Add | Sub, _, right) => !matches!(self.get(right).kind, ExprKind::Int(_)),
            ExprKind::Int(_) => self.version.bytes(expr.span).first().is_some_and(u8::is_ascii_alphabetic),
            _ => false,
        };
        for (by, op) in [(-1, Sub), (1, Add)].into_iter().filter(|_| is_whole && takes_more && expr.ty.is_integer()) {
            let text = format!("{} {} 1", self.version.text(expr.span), op.symbol());
            self.push(Manner::Shift(by), expr.span, text, move |function, expr| {
                let one = tree::add(function, ExprKind::Int(1), Type::INT, expr.span);
                Expr { kind: ExprKind::Binary(op, function.expressions.push(expr.clone()), one), ..expr }
            });
        }
    }

    /// A division of whole numbers is made in floating point.
    fn fraction(&mut self) {
        let expr = self.get(self.site.id);
        if let ExprKind::Binary(Div, left, right) = expr.kind
            && expr.ty.is_integer()
            && !matches!(self.get(left).kind, ExprKind::Binary(Mul | Div | Rem, ..))
            && symbol(self.version, self.get(left).span.end, self.get(right).span.start, "/").is_some()
        {
            self.push(
                Manner::Fraction,
                expr.span,
                format!("(double){}", self.version.text(expr.span)),
                move |function, expr| {
                    let left = tree::add(function, ExprKind::Cast(left), Type::DOUBLE, function.expressions[left].span);
                    Expr { kind: ExprKind::Binary(Div, left, right), ty: Type::DOUBLE, ..expr }
                },
            );
        }
    }
}
