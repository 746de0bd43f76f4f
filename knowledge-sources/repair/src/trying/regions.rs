//! How suspicious each part of a draft is.

use std::cmp::Reverse;

use plansight_model::source::Span;

/// A statement or a function, none of which runs unless its counter does.
pub struct Region {
    pub file: usize,
    pub span: Span,
    /// From 0, where no failing test runs it, to 1.
    pub suspicion: f32,
}

pub struct Regions {
    /// By their counters.
    pub all: Vec<Region>,
    /// Places among those, by file and start, the outer first.
    sorted: Vec<usize>,
    /// For each, the one around it.
    parents: Vec<Option<usize>>,
}

impl Region {
    fn holds(&self, file: usize, span: Span) -> bool {
        self.file == file && self.span.contains(span)
    }
}

impl Regions {
    pub fn new(all: Vec<Region>) -> Self {
        let mut sorted = Vec::from_iter(0..all.len());
        sorted.sort_by_key(|&it| (all[it].file, all[it].span.start, Reverse((all[it].span.end, it))));
        let mut regions = Self { parents: vec![None; all.len()], all, sorted };
        for at in 1..regions.sorted.len() {
            let own = regions.sorted[at];
            regions.parents[own] = regions.around(regions.sorted[at - 1], regions.all[own].file, regions.all[own].span);
        }
        regions
    }

    /// The innermost that holds a span.
    pub fn holding(&self, file: usize, span: Span) -> Option<usize> {
        self.around(self.sorted[self.before(file, span.start + 1).checked_sub(1)?], file, span)
    }

    /// Of the most suspicious statement in a span, or else of the one around it.
    pub fn suspicion(&self, file: usize, span: Span) -> f32 {
        let begun = self.sorted[self.before(file, span.start)..self.before(file, span.end)].iter();
        let inside = begun.map(|&it| &self.all[it]).filter(|it| span.contains(it.span));
        let around = || self.holding(file, span).map(|it| self.all[it].suspicion);
        inside.map(|it| it.suspicion).reduce(f32::max).or_else(around).unwrap_or_default()
    }

    /// How many begin before an offset.
    fn before(&self, file: usize, offset: u32) -> usize {
        self.sorted.partition_point(|&it| (self.all[it].file, self.all[it].span.start) < (file, offset))
    }

    /// The first that holds a span, from one outwards.
    fn around(&self, first: usize, file: usize, span: Span) -> Option<usize> {
        std::iter::successors(Some(first), |&it| self.parents[it]).find(|&it| self.all[it].holds(file, span))
    }
}
