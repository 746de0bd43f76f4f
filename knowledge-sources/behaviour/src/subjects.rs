//! A piece of code as it is run: alone and, where that may help, with the code around it.

use std::cell::RefCell;

use plansight_interpreter::oracle::{Match, Oracle, Stage};
use plansight_interpreter::subject::{Region, Subject, Surroundings};
use plansight_model::chunk::Chunk;

use crate::Runnable;
use crate::pieces::Piece;

thread_local! {
    static STAGE: RefCell<Stage> = RefCell::default();
}

pub(crate) struct Subjects<'a> {
    tight: Subject<'a>,
    wide: Option<Subject<'a>>,
}

impl<'a> Subjects<'a> {
    pub fn new(surroundings: &Surroundings<'a>, piece: Piece, chunk: &Chunk, forms: &[&Runnable]) -> Option<Self> {
        let function = surroundings.function;
        let tight = surroundings.subject(match piece {
            Piece::Loop(id) => Region::tight(function, id),
            Piece::Recursion(_) | Piece::Formula(_) => Region::whole(function),
            Piece::Straight(_) => Region::of(chunk.members.clone()),
        })?;
        let wide = match piece {
            Piece::Loop(id) if forms.iter().any(|(_, it)| it.may_fit_widened(&tight)) => {
                Some(Region::wide(function, id))
            }
            _ => None,
        };
        let wide = wide.filter(|wide| *wide != tight.region).and_then(|wide| surroundings.subject(wide));
        Some(Self { tight, wide })
    }

    /// The first of one plan's forms that the code behaves as. The wider subject goes first, as it names roles better.
    pub fn first_match<'f>(&self, forms: &[&'f Runnable<'f>]) -> Option<(&'f Runnable<'f>, &Subject<'a>, Match)> {
        self.wide.iter().chain([&self.tight]).find_map(|subject| {
            let is_tight = subject.region == self.tight.region;
            let mut fitting =
                forms.iter().filter(|(_, it)| it.may_fit(subject) && (is_tight || it.may_fit_widened(&self.tight)));
            let mut tried: Vec<&Oracle> = Vec::new();
            fitting.find_map(|&form| {
                let (_, oracle) = form;
                if tried.iter().any(|earlier| earlier.behaves_as(oracle)) {
                    return None;
                }
                tried.push(oracle);
                Some((form, subject, STAGE.with_borrow_mut(|stage| oracle.search(subject, stage))?))
            })
        })
    }
}
