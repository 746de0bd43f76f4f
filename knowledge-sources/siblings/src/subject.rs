//! The statement whose siblings are wanted, and the part of it that a known fix is about.

use std::sync::Arc;

use bumpalo::Bump;
use plansight_model::siblings::{Replacement, SiblingsWanted};
use plansight_model::source::{SourceFile, Span};
use plansight_text::{Kind, Lexer, Token, differing, plain_tokens};

use crate::outline::{Routine, Site};

/// A token, less the bytes that depend on the encoding.
pub type Word = Box<[u8]>;
pub type Words = Vec<Word>;

pub struct Subject {
    pub site: Site,
    pub fix: Option<Fix>,
}

pub struct Fix {
    pub edit: Replacement,
    /// The tokens that it takes out, and those that it puts in.
    pub removed: Words,
    pub added: Words,
    /// The least node of some substance that holds the change. The root, where statements are put in.
    pub focus: usize,
    /// Where it puts whole statements in: -1 before the subject, and 1 after.
    pub side: Option<isize>,
}

/// The tokens of a span, to be compared with others.
pub fn words(file: &SourceFile, span: Span) -> Words {
    spelled(&Lexer::new(&file.bytes, span, &Bump::new()).collect::<Vec<_>>())
}

fn spelled(tokens: &[Token]) -> Words {
    let spelled = |token: &Token| token.text.iter().copied().filter(u8::is_ascii).collect();
    tokens.iter().map(spelled).collect()
}

impl Subject {
    pub fn of<'r>(wanted: &SiblingsWanted, mut routines: impl Iterator<Item = &'r Arc<Routine>>) -> Option<Self> {
        let SiblingsWanted { file, span, fix, .. } = wanted;
        let routine =
            routines.find(|it| it.file.path == file.path && it.span.start < span.end && span.start < it.span.end)?;
        let site = |at| Site { routine: routine.clone(), at };
        let Some(edit) = fix else { return Some(Self { site: site(touched(routine, *span)?), fix: None }) };

        let arena = Bump::new();
        let (old, new) =
            (Lexer::new(&file.bytes, edit.span, &arena).collect::<Vec<_>>(), plain_tokens(&edit.text, &arena));
        let (start, [removed, added]) = differing(&old, &new);
        let changed = match (removed, old.get(start).or(old.last())) {
            _ if !changes_code(routine, edit) => return None,
            ([], Some(next)) => next.span,
            ([], None) => edit.span,
            ([first, ..], _) => first.span.join(removed[removed.len() - 1].span),
        };
        let (at, side) = match touched(routine, changed).or_else(|| touched(routine, edit.span)) {
            Some(at) => (at, None),
            // The code that it changes could not be read.
            None if removed.iter().any(|it| it.kind == Kind::Name) => return None,
            None => beside(routine, changed.start, added).map(|(at, side)| (at, Some(side)))?,
        };
        // What is put in between two tokens belongs to a node that has both.
        let changed = if removed.is_empty() && start > 0 { changed.join(old[start - 1].span) } else { changed };
        let tree = &routine.statements[at].tree;
        let is_focus = |&node: &usize| {
            let parts = tree.subtree(node);
            let has_substance = parts.len() > 2 || parts.iter().any(|it| it.sort.is_shared_name());
            has_substance && tree.nodes[node].span.contains(changed)
        };
        let focus = (0..tree.root()).find(is_focus).unwrap_or(tree.root());
        let fix = Fix { edit: edit.clone(), removed: spelled(removed), added: spelled(added), focus, side };
        Some(Self { site: site(at), fix: Some(fix) })
    }
}

/// Lines alone do not show whether they are within a comment, so the whole function is read.
fn changes_code(Routine { file, span, .. }: &Routine, edit: &Replacement) -> bool {
    let (around, arena) = (span.join(edit.span), Bump::new());
    let edited = edit.within(&file.bytes, around);
    spelled(&plain_tokens(&file.bytes[around.range()], &arena)) != spelled(&plain_tokens(&edited, &arena))
}

/// The first statement that shares text with a span.
fn touched(routine: &Routine, span: Span) -> Option<usize> {
    routine.statements.iter().position(|it| it.span.start < span.end && span.start < it.span.end)
}

/// Of the statements on either side of new code, the one that it shares more names with, and the side that it is on.
fn beside(routine: &Routine, offset: u32, added: &[Token]) -> Option<(usize, isize)> {
    let statements = || routine.statements.iter().enumerate();
    let before = statements().filter(|(_, it)| it.span.end <= offset).max_by_key(|(_, it)| it.span.end);
    let after = statements().filter(|(_, it)| it.span.start >= offset).min_by_key(|(_, it)| it.span.start);
    let sides = [before.map(|(at, _)| (at, 1)), after.map(|(at, _)| (at, -1))];
    sides.into_iter().flatten().max_by_key(|&(at, side)| {
        let span = routine.statements[at].span;
        let own = words(&routine.file, span);
        let shared = added.iter().filter(|it| it.kind == Kind::Name && own.iter().any(|own| **own == *it.text));
        let gap =
            if side > 0 { Span { start: span.end, end: offset } } else { Span { start: offset, end: span.start } };
        (words(&routine.file, gap).iter().all(|it| **it == *b"{"), shared.count())
    })
}
