//! Outlines expressions. This only checks that operands and operators alternate; tree-sitter gives them their shape.

use std::ops::Range;

use plansight_model::operator::BinaryOp;
use plansight_text::{Kind, Tokens};

use super::{DEEPEST, Role, Writer};

impl Writer<'_, '_> {
    /// Writes the tokens as an expression or, if they are none, as one unreadable operand.
    pub(super) fn expression(&mut self, range: Range<usize>) {
        self.expression_or(range, Role::Unreadable);
    }

    fn expression_or(&mut self, range: Range<usize>, otherwise: Role) {
        let (text, pieces) = (self.outline.text.len(), self.outline.pieces.len());
        self.depth += 1;
        if self.depth > DEEPEST || self.alternation(range.clone()).is_none() {
            self.outline.text.truncate(text);
            self.outline.pieces.truncate(pieces);
            self.put_as(b"0", range, otherwise);
        }
        self.depth -= 1;
    }

    /// An expression or a list in braces. Designators are left out.
    pub(super) fn initialiser(&mut self, range: Range<usize>) {
        let tokens = self.tokens;
        if tokens.kind(range.start) != Kind::OpenBrace || tokens.after(range.start) != range.end || self.depth > DEEPEST
        {
            return self.expression(range);
        }
        self.depth += 1;
        self.put_for("{", range.start);
        for item in tokens.items(tokens.inside(range.start)) {
            let start = match (tokens.kind(item.start), tokens.kind(item.start + 1)) {
                (Kind::Name, Kind::Colon) => item.start + 2,
                (Kind::Dot | Kind::OpenBracket, _) => tokens.seek(item.clone(), |kind| kind == Kind::EQUALS) + 1,
                _ => item.start,
            };
            self.initialiser(if start <= item.end { start..item.end } else { item.clone() });
            if item.end + 1 < range.end {
                self.put_for(",", item.end);
            }
        }
        self.put_for("}", range.end - 1);
        self.depth -= 1;
    }

    fn alternation(&mut self, Range { start: mut at, end }: Range<usize>) -> Option<()> {
        let mut questions = 0usize;
        loop {
            at = self.operand(at, end)?;
            at = self.suffixes(at, end)?;
            if at >= end {
                return (at == end && questions == 0).then_some(());
            }
            match self.tokens.kind(at) {
                // GNU's `a ?: b`.
                Kind::Question if self.tokens.kind(at + 1) == Kind::Colon => {
                    self.copy(at);
                    at += 1;
                }
                Kind::Question => questions += 1,
                Kind::Colon => questions = questions.checked_sub(1)?,
                Kind::Operator(_) | Kind::Assign(_) | Kind::Comma => {}
                _ => return None,
            }
            self.copy(at);
            at += 1;
        }
    }

    /// Any prefixes and casts, and what they apply to.
    fn operand(&mut self, mut at: usize, end: usize) -> Option<usize> {
        use BinaryOp::{Add, And, BitAnd, Mul, Sub};
        let tokens = self.tokens;
        while at < end {
            match (tokens.kind(at), tokens.kind(at + 1)) {
                (Kind::Name, Kind::OpenParen) if matches!(tokens[at].text, b"offsetof" | b"__builtin_offsetof") => {
                    return self.atom(at..tokens.after(at + 1), Role::Plain);
                }
                (first @ (Kind::Text | Kind::Name), _)
                    if first == Kind::Text || tokens.kind(self.after_use(at)) == Kind::Text =>
                {
                    return self.atom(at..self.string_end(at, end), Role::Plain);
                }
                (Kind::Name | Kind::Number | Kind::Char, _) | (Kind::Generic, Kind::OpenParen) => {
                    return self.atom(at..at + 1, Role::Plain);
                }
                (Kind::Alignof, Kind::OpenParen) => return self.atom(at..tokens.after(at + 1), Role::Plain),
                (Kind::Sizeof, Kind::OpenParen)
                    if self.holds_type(at + 1) && tokens.kind(tokens.after(at + 1)) != Kind::OpenBrace =>
                {
                    return self.atom(at..tokens.after(at + 1), Role::Plain);
                }
                // The address of a label.
                (Kind::Operator(And), Kind::Name) => return self.atom(at..at + 2, Role::Opaque),
                (
                    Kind::Operator(Add | Sub | Mul | BitAnd) | Kind::Step(_) | Kind::Not | Kind::Tilde | Kind::Sizeof,
                    _,
                ) => self.copy(at),
                (Kind::OpenParen, first) => {
                    let inside = tokens.inside(at);
                    let is_cast = inside.end + 1 < end && self.is_cast(at);
                    self.put_for("(", at);
                    if is_cast {
                        self.put("int", inside.clone());
                    } else if first == Kind::OpenBrace && tokens.after(at + 1) == inside.end {
                        self.block(at + 1);
                    } else {
                        self.expression(inside.clone());
                    }
                    at = inside.end;
                    self.put_for(")", at);
                    if !is_cast {
                        return Some(at + 1);
                    }
                    if tokens.kind(at + 1) == Kind::OpenBrace {
                        self.initialiser(at + 1..tokens.after(at + 1));
                        return Some(tokens.after(at + 1));
                    }
                }
                _ => return None,
            }
            at += 1;
        }
        None
    }

    /// The grammar assigns only to a name, but weighs every name as a type, which a number spares it.
    fn atom(&mut self, range: Range<usize>, role: Role) -> Option<usize> {
        let is_assigned = matches!(self.tokens.kind(range.end), Kind::Assign(_));
        self.put_as(if is_assigned { b"x" } else { b"0" }, range.clone(), role);
        Some(range.end)
    }

    /// The end of adjacent strings, among which macros may stand: `"%" PRId64 "\n"`.
    fn string_end(&self, mut at: usize, end: usize) -> usize {
        while at < end {
            at = match self.tokens.kind(at) {
                Kind::Text => at + 1,
                Kind::Name => self.after_use(at),
                _ => break,
            };
        }
        at
    }

    fn suffixes(&mut self, mut at: usize, end: usize) -> Option<usize> {
        let tokens = self.tokens;
        while at < end {
            match tokens.kind(at) {
                Kind::Dot | Kind::Arrow => {
                    // Before C23, `constexpr` was a name like any other.
                    matches!(tokens.kind(at + 1), Kind::Name | Kind::Constexpr).then_some(())?;
                    self.put_for("->", at);
                    at += 1;
                    self.put_for("x", at);
                }
                // Written as a member, since the grammar would read `-i++` as `(-i)++`.
                Kind::Step(_) => {
                    self.put_for("->", at);
                    self.pad("x", at + 1);
                }
                Kind::OpenBracket => {
                    let inside = tokens.inside(at);
                    // The grammar has no comma operator in an index.
                    let has_comma = tokens.item_end(inside.clone()) < inside.end;
                    self.put_for("[", at);
                    has_comma.then(|| self.pad("(", inside.start));
                    self.expression(inside.clone());
                    has_comma.then(|| self.pad(")", inside.end));
                    self.put_for("]", inside.end);
                }
                Kind::OpenParen => self.arguments(at),
                _ => break,
            }
            at = tokens.after(at);
        }
        Some(at)
    }

    /// A macro's arguments need not be expressions. Of `_Generic`'s, the types before the colons are left out.
    fn arguments(&mut self, open: usize) {
        let (tokens, inside) = (self.tokens, self.tokens.inside(open));
        let callee = &tokens[open - 1];
        let is_macro = callee.is_capitals() || callee.kind == Kind::Name && self.view.is_macro(callee);
        self.put_for("(", open);
        for (number, mut item) in tokens.items(inside.clone()).enumerate() {
            if number > 0 {
                self.put_for(",", item.start - 1);
            }
            if number > 0 && callee.kind == Kind::Generic {
                item.start = (tokens.seek(item.clone(), |kind| kind == Kind::Colon) + 1).min(item.end);
            }
            if number == 1 && matches!(callee.text, b"va_arg" | b"__builtin_va_arg")
                || self.is_surely_type(item.start, item.end)
            {
                self.put_as(b"0", item, Role::Type);
            } else {
                let is_macro = is_macro || self.is_for_a_macro(item.clone());
                self.expression_or(item, if is_macro { Role::Opaque } else { Role::Unreadable });
            }
        }
        self.put_for(")", inside.end);
    }
}
