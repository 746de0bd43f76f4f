//! The tokens of one item, with its directives taken out and its conditionals settled.

use bumpalo::Bump;
use plansight_model::source::Span;
use plansight_text::directive::{Condition, Directive};
use plansight_text::{Kind, Lexer, Token};

use super::{Place, View};
use crate::index::FileId;

/// An item is cut off where its conditionals nest more deeply than this.
const DEEPEST: usize = 200;

/// And after this many tokens.
pub const LONGEST_ITEM: usize = 4_000_000;

/// Which branches of a conditional are kept. `#if 0` never is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Branches {
    /// The one whose condition holds.
    Chosen,
    /// The first, which is how the item's end was found.
    First,
    /// All, if each holds whole statements; otherwise the one whose condition holds.
    Whole,
}

struct Conditional {
    policy: Branches,
    branches: Vec<Branch>,
    /// The least depth in brackets that its tokens have reached.
    lowest: isize,
}

struct Branch {
    /// Where its tokens start among those kept, and how deep in brackets.
    start: usize,
    depth: isize,
    chosen: bool,
    never: bool,
}

impl<'p> View<'p> {
    /// The policy holds from the offset `body` on. A function's header is always read by its first branch.
    pub fn tokens<'a>(&self, file: FileId, span: Span, policy: Branches, body: u32, arena: &'a Bump) -> Vec<Token<'a>>
    where
        'p: 'a,
    {
        let bytes = self.bytes(file);
        let mut lexer = Lexer::new(bytes, span, arena);
        let mut kept: Vec<Token> = Vec::with_capacity(LONGEST_ITEM.min(span.range().len() / 4 + 1));
        let mut open: Vec<Conditional> = Vec::new();
        let mut depth = 0;
        while open.len() <= DEEPEST
            && kept.len() < LONGEST_ITEM
            && let Some(token) = lexer.next()
        {
            if token.kind != Kind::Directive {
                depth += match token.kind {
                    Kind::OpenBrace | Kind::OpenParen => 1,
                    Kind::CloseBrace | Kind::CloseParen => -1,
                    _ => 0,
                };
                if let Some(innermost) = open.last_mut() {
                    innermost.lowest = innermost.lowest.min(depth);
                }
                kept.push(token);
                continue;
            }
            let branch = |condition| Branch {
                start: kept.len(),
                depth,
                chosen: self.stamp_at(Place { file, offset: token.span.end }).chosen,
                never: condition == Condition::Never,
            };
            match Directive::read(bytes, token.span, arena) {
                Directive::If(condition) => {
                    let policy = if token.span.start < body { Branches::First } else { policy };
                    open.push(Conditional { policy, branches: vec![branch(condition)], lowest: depth });
                }
                Directive::Else(condition) => match open.last_mut() {
                    Some(conditional) => conditional.branches.push(branch(condition)),
                    // The item began within this conditional, in the branch that has just ended.
                    None => {
                        let branches = vec![branch(Condition::Always), branch(condition)];
                        open.push(Conditional { policy: Branches::First, branches, lowest: depth });
                    }
                },
                Directive::Endif => {
                    if let Some(conditional) = open.pop() {
                        if let Some(outer) = open.last_mut() {
                            outer.lowest = outer.lowest.min(conditional.lowest);
                        }
                        let next = lexer.clone().next().map_or(Kind::End, |token| token.kind);
                        conditional.settle(&mut kept, &mut depth, next);
                    }
                }
                // What is included within an item is not read, so something unreadable takes its place. That would be
                // no place to edit, though.
                Directive::Include { quoted: true, .. } if policy != Branches::Whole => {
                    kept.extend([Kind::Junk, Kind::Semicolon].map(|kind| Token::new(kind, b"#", token.span)));
                }
                _ => {}
            }
        }
        // The item ends within these, so their last branch is the one that it was found by.
        for Conditional { branches, .. } in open.into_iter().rev() {
            kept.drain(branches[0].start..branches[branches.len() - 1].start);
        }
        kept
    }
}

impl Conditional {
    /// Takes the unwanted branches out of the tokens that were kept.
    fn settle(self, kept: &mut Vec<Token>, depth: &mut isize, next: Kind) {
        let ends =
            self.branches.iter().skip(1).map(|branch| (branch.start, branch.depth)).chain([(kept.len(), *depth)]);
        let live: Vec<_> = self.branches.iter().zip(ends).filter(|(branch, _)| !branch.never).collect();
        let ends_statement = |token: &Token| matches!(token.kind, Kind::Semicolon | Kind::CloseBrace | Kind::Colon);
        let is_whole = |&(branch, (end, end_depth)): &(&Branch, (usize, isize))| {
            let tokens = &kept[branch.start..end];
            branch.depth == end_depth
                && tokens.first().is_none_or(|first| first.kind != Kind::Else)
                && tokens.last().is_none_or(ends_statement)
        };
        let Branch { start, depth: start_depth, .. } = self.branches[0];
        let keeps_all = self.policy == Branches::Whole
            && self.lowest >= start_depth
            && next != Kind::Else
            && kept[..start].last().is_some_and(|last| ends_statement(last) || last.kind == Kind::OpenBrace)
            && live.iter().all(is_whole);
        let mut end = start;
        *depth = start_depth;
        for (number, (branch, (branch_end, end_depth))) in live.into_iter().enumerate() {
            if keeps_all || if self.policy == Branches::First { number == 0 } else { branch.chosen } {
                if branch.start != end {
                    kept.copy_within(branch.start..branch_end, end);
                }
                end += branch_end - branch.start;
                *depth += end_depth - branch.depth;
            }
        }
        kept.truncate(end);
    }
}
