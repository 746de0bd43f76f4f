//! Outlines statements. Each function is given the end of the block, and returns the place after what it wrote.
//!
//! Whatever has an expression and governs one statement (a `switch`, a `case`, a macro for a loop's header) is
//! written as `while`, for which the grammar takes any statement as the body.

use std::ops::Range;

use plansight_text::{Kind, Tokens};

use super::{DEEPEST, Role, Writer};
use crate::declare::Reader;
use crate::preprocess::MacroShape;

impl Writer<'_, '_> {
    pub(super) fn block(&mut self, brace: usize) -> usize {
        let Range { start: mut at, end } = self.tokens.inside(brace);
        let block = self.scope.enter();
        self.put_for("{", brace);
        while at < end {
            at = if self.starts_declaration(at) { self.declaration(at, end) } else { self.statement(at, end) };
        }
        self.put_for("}", end);
        self.scope.leave(block);
        end + 1
    }

    fn statement(&mut self, at: usize, end: usize) -> usize {
        if at >= end || self.depth >= DEEPEST {
            return self.whole_statement(at.min(end)..end, Role::Unreadable);
        }
        self.depth += 1;
        let next = self.by_first_token(at, end);
        self.depth -= 1;
        next
    }

    fn by_first_token(&mut self, at: usize, end: usize) -> usize {
        let tokens = self.tokens;
        match (tokens.kind(at), tokens.kind(at + 1)) {
            (Kind::OpenBrace, _) => self.block(at),
            (Kind::Semicolon, _) => self.semicolon(at),
            (Kind::If, Kind::OpenParen | Kind::Name) => self.if_chain(at, end),
            (Kind::While | Kind::Switch, Kind::OpenParen | Kind::Name) => {
                let body = self.header("while", at);
                self.statement(body, end)
            }
            (Kind::Do, _) => self.do_while(at, end),
            (Kind::For, Kind::OpenParen) => self.for_loop(at, end),
            (Kind::Case, _) => self.case(at, end),
            (Kind::Name | Kind::Default, Kind::Colon) => {
                self.put_for("x", at);
                self.put_for(":", at + 1);
                self.labelled(at + 2, end)
            }
            (Kind::Break | Kind::Continue, _) => {
                self.copy(at);
                self.semicolon(at + 1)
            }
            (Kind::Goto, Kind::Name) => {
                self.copy(at);
                self.put_for("x", at + 1);
                self.semicolon(at + 2)
            }
            (Kind::Return, _) => {
                let stop = self.simple_end(at + 1, end);
                self.copy(at);
                if at + 1 < stop {
                    self.expression(at + 1..stop);
                }
                self.semicolon(stop)
            }
            (Kind::Asm | Kind::Goto, _) => {
                let stop = tokens.seek(at..end, |kind| kind == Kind::Semicolon);
                self.whole_statement(at..stop, Role::Opaque)
            }
            (Kind::StaticAssert, Kind::OpenParen) => {
                let after = tokens.after(at + 1);
                let next = after + usize::from(tokens.kind(after) == Kind::Semicolon);
                self.put(";", at..next);
                next
            }
            (kind, _) if kind.starts_statement() => self.whole_statement(at..at + 1, Role::Unreadable),
            (kind, _) => {
                let stop = match (kind == Kind::Name).then(|| self.macro_use(at)).flatten() {
                    Some(MacroShape::LoopHeader) => return self.macro_loop(at, end),
                    Some(_) => self.after_use(at),
                    None => self.simple_end(at, end),
                };
                self.expression(at..stop);
                self.semicolon(stop)
            }
        }
    }

    /// Writes the semicolon here, or supplies one.
    fn semicolon(&mut self, at: usize) -> usize {
        let next = at + usize::from(self.tokens.kind(at) == Kind::Semicolon);
        self.put(";", at..next);
        next
    }

    fn whole_statement(&mut self, tokens: Range<usize>, role: Role) -> usize {
        self.put_as(b"0", tokens.clone(), role);
        self.semicolon(tokens.end)
    }

    /// Where a statement without parts ends: at its semicolon or, if that is missing, where the next one must start.
    fn simple_end(&self, at: usize, end: usize) -> usize {
        let mut previous = Kind::End;
        self.tokens.seek(at..end, |kind| {
            let opens_block =
                kind == Kind::OpenBrace && !matches!(previous, Kind::OpenParen | Kind::EQUALS | Kind::End);
            previous = kind;
            kind == Kind::Semicolon || kind.starts_statement() || opens_block
        })
    }

    /// A keyword and its condition, whose parentheses may be a macro's: `while isdigit(c)`.
    fn header(&mut self, keyword: &str, at: usize) -> usize {
        self.put_for(keyword, at);
        if self.tokens.kind(at + 1) == Kind::OpenParen {
            let inside = self.tokens.inside(at + 1);
            self.put_for("(", at + 1);
            self.expression(inside.clone());
            self.put_for(")", inside.end);
            inside.end + 1
        } else {
            self.bare_condition(at + 1)
        }
    }

    /// A name and its arguments, in parentheses that stand for nothing.
    fn bare_condition(&mut self, name: usize) -> usize {
        let after = self.after_use(name);
        self.pad("(", name);
        self.expression(name..after);
        self.pad(")", after);
        after
    }

    fn macro_loop(&mut self, at: usize, end: usize) -> usize {
        self.pad("while", at);
        let body = self.bare_condition(at);
        self.statement(body, end)
    }

    fn if_chain(&mut self, mut at: usize, end: usize) -> usize {
        loop {
            let then = self.header("if", at);
            at = self.statement(then, end);
            if self.tokens.kind(at) != Kind::Else {
                return at;
            }
            self.copy(at);
            at += 1;
            if (self.tokens.kind(at), self.tokens.kind(at + 1)) != (Kind::If, Kind::OpenParen) {
                return self.statement(at, end);
            }
        }
    }

    fn do_while(&mut self, at: usize, end: usize) -> usize {
        self.copy(at);
        let mut at = self.statement(at + 1, end);
        if self.tokens.kind(at) == Kind::While && matches!(self.tokens.kind(at + 1), Kind::OpenParen | Kind::Name) {
            at = self.header("while", at);
        } else {
            self.pad("while", at);
            self.pad("(", at);
            self.expression(at..at);
            self.pad(")", at);
        }
        self.semicolon(at)
    }

    /// A clause that is left out is written as an operand that stands for nothing.
    fn for_loop(&mut self, at: usize, end: usize) -> usize {
        let Range { start, end: close } = self.tokens.inside(at + 1);
        let first = self.tokens.seek(start..close, |kind| kind == Kind::Semicolon);
        let second = self.tokens.seek(first + 1..close, |kind| kind == Kind::Semicolon);
        if second == close {
            self.put_for("while", at);
            self.put_for("(", at + 1);
            self.put_as(b"0", start..close, Role::Unreadable);
            self.put_for(")", close);
            return self.statement(close + 1, end);
        }
        let block = self.scope.enter();
        self.copy(at);
        self.put_for("(", at + 1);
        let clause = |writer: &mut Self, tokens: Range<usize>, closer| {
            if tokens.is_empty() {
                writer.pad("0", tokens.start)
            } else {
                writer.expression(tokens.clone())
            }
            writer.put_for(closer, tokens.end);
        };
        if self.starts_declaration(start) {
            self.declarators(start..first);
        } else {
            clause(self, start..first, ";");
        }
        clause(self, first + 1..second, ";");
        clause(self, second + 1..close, ")");
        let next = self.statement(close + 1, end);
        self.scope.leave(block);
        next
    }

    /// GNU's `case a ... b` is written with a comma.
    fn case(&mut self, at: usize, end: usize) -> usize {
        let mut questions = 0;
        let colon = self.tokens.seek(at + 1..end, |kind| {
            questions += i32::from(kind == Kind::Question) - i32::from(kind == Kind::Colon);
            questions < 0 || kind == Kind::Semicolon || kind.starts_statement()
        });
        if self.tokens.kind(colon) != Kind::Colon {
            return self.whole_statement(at..colon, Role::Unreadable);
        }
        let ellipsis = self.tokens.seek(at + 1..colon, |kind| kind == Kind::Ellipsis);
        self.put_for("while", at);
        self.pad("(", at + 1);
        self.expression(at + 1..ellipsis);
        if ellipsis < colon {
            self.put_for(",", ellipsis);
            self.expression(ellipsis + 1..colon);
        }
        self.put_for(")", colon);
        self.labelled(colon + 1, end)
    }

    /// What a label marks. That is an empty statement before a declaration or the block's end, and now and then in a
    /// long run of labels, which would otherwise nest too deeply.
    fn labelled(&mut self, at: usize, end: usize) -> usize {
        if at == end || self.starts_declaration(at) || self.depth > DEEPEST / 2 && self.tokens.kind(at) == Kind::Case {
            self.pad(";", at);
            return at;
        }
        self.statement(at, end)
    }

    fn declaration(&mut self, at: usize, end: usize) -> usize {
        let (mut previous, mut has_initialiser) = (Kind::End, false);
        let stop = self.tokens.seek(at..end, |kind| {
            let opens_body = kind == Kind::OpenBrace && previous == Kind::OpenParen && !has_initialiser;
            has_initialiser |= kind == Kind::EQUALS;
            previous = kind;
            kind == Kind::Semicolon || kind.starts_statement() || opens_body
        });
        match self.tokens.kind(stop) {
            // GNU's nested function.
            Kind::OpenBrace => self.whole_statement(at..self.tokens.after(stop), Role::Unreadable),
            _ => self.declarators(at..stop),
        }
    }

    /// Only the initialisers need parsing, so a declaration is written as `int x = ..., x = ...;`.
    fn declarators(&mut self, range: Range<usize>) -> usize {
        let tokens = self.tokens;
        Reader::new(&tokens[range.clone()], self.scope).declare_all();
        self.pad("int", range.start);
        let mut at = range.start;
        loop {
            let equals = tokens.seek(at..range.end, |kind| kind == Kind::EQUALS);
            self.put("x", at..equals);
            at = equals;
            if at < range.end {
                self.copy(equals);
                at = tokens.item_end(equals + 1..range.end);
                self.initialiser(equals + 1..at);
            }
            if at == range.end {
                return self.semicolon(at);
            }
            self.put_for(",", at);
            at += 1;
        }
    }
}
