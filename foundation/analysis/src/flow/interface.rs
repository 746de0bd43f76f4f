//! The inputs and outputs of a piece of a function.

use std::ops::Range;

use index_vec::IndexVec;
use plansight_model::chunk::Datum;
use plansight_model::normal::StmtId;
use smallvec::SmallVec;

use super::liveness::Set;
use super::{Access, Flow, WebId};

/// An input or output.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Port {
    pub web: WebId,
    pub datum: Datum,
}

/// Both lists are in order of first appearance.
#[derive(Clone, Debug, Default)]
pub struct Interface {
    /// What it reads from outside.
    pub inputs: SmallVec<[Port; 4]>,
    /// What it writes that is still live after it.
    pub outputs: SmallVec<[Port; 2]>,
}

/// Answers many questions about one function, each in time linear in the size of the piece.
pub struct Interfaces<'a> {
    flow: &'a Flow,
    question: u32,
    /// For reads, and for writes.
    marks: IndexVec<WebId, [Mark; 2]>,
}

/// What has been found about a web during one question.
#[derive(Clone, Copy, Default)]
struct Mark {
    question: u32,
    crossing: Crossing,
    /// The name that it was first listed under.
    listed: Option<Datum>,
}

/// Which of a web's accesses cross the edge of the piece.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Crossing {
    #[default]
    None,
    /// The reads that a definition from before the piece reaches.
    Exposed,
    All,
}

/// Runs of whole statements, in order. Other statements may lie in the gaps between them.
struct Piece<'a> {
    runs: &'a [Range<StmtId>],
    span: Range<StmtId>,
}

impl Piece<'_> {
    fn contains(&self, statement: StmtId) -> bool {
        self.runs.get(self.runs.partition_point(|run| run.end <= statement)).is_some_and(|run| run.start <= statement)
    }

    fn gaps(&self) -> impl Iterator<Item = Range<StmtId>> {
        self.runs.windows(2).map(|pair| pair[0].end..pair[1].start).filter(|gap| !gap.is_empty())
    }

    fn any_around(&self, sorted: &[StmtId]) -> bool {
        sorted.first().is_some_and(|&it| it < self.span.start) || sorted.last().is_some_and(|&it| it >= self.span.end)
    }

    fn any_in_gaps(&self, sorted: &[StmtId]) -> bool {
        let from_start = &sorted[sorted.partition_point(|&it| it < self.span.start)..];
        from_start.iter().take_while(|&&it| it < self.span.end).any(|&it| !self.contains(it))
    }
}

impl<'a> Interfaces<'a> {
    pub fn new(flow: &'a Flow) -> Self {
        Self { flow, question: 0, marks: index_vec::index_vec![Default::default(); flow.webs.len()] }
    }

    /// The interface of the statements that `keeps` accepts in `runs`, which are in order and not empty.
    pub fn of(&mut self, runs: &[Range<StmtId>], keeps: impl Fn(StmtId) -> bool) -> Interface {
        let flow = self.flow;
        let piece = Piece { runs, span: runs[0].start..runs[runs.len() - 1].end };
        let has_gaps = piece.gaps().next().is_some();
        let repeats = flow.control.nodes[piece.span.start.index()].repeats;
        let accesses = || runs.iter().flat_map(|run| flow.accesses(run.clone())).filter(|it| keeps(it.statement));
        let mut interface = Interface::default();
        self.question += 1;

        for read in accesses().filter(|it| !it.writes()) {
            let mark = &mut self.marks[read.web][0];
            if mark.question != self.question {
                let (web, writers) = (&flow.webs[read.web], flow.writers(read.web));
                let crossing = if has_gaps && piece.any_in_gaps(writers) {
                    Crossing::All
                } else if web.given || repeats || web.shared && piece.span.start > 0 || piece.any_around(writers) {
                    Crossing::Exposed
                } else {
                    Crossing::None
                };
                *mark = Mark { question: self.question, crossing, listed: None };
            }
            let is_exposed = || !read.since.is_some_and(|definition| piece.contains(definition));
            if mark.crossing == Crossing::All || mark.crossing == Crossing::Exposed && is_exposed() {
                mark.list(read, &mut interface.inputs);
            }
        }

        let mut live = Set::default();
        for run in runs {
            flow.control.exits(run.clone(), &piece.span).for_each(|exit| flow.liveness.add_before(exit, &mut live));
        }
        let is_left_midway = piece.gaps().any(|gap| flow.jumps(gap));
        for write in accesses().filter(|it| it.writes()) {
            let [read, mark] = &mut self.marks[write.web];
            if mark.question != self.question {
                let (web, readers) = (&flow.webs[write.web], flow.readers(write.web));
                let is_read_around = web.external || web.shared || piece.any_around(readers);
                let is_carried = repeats && read.question == self.question && read.listed.is_some();
                let is_live = is_left_midway || flow.liveness.holds(&live, web.location);
                let crosses =
                    is_live && (is_read_around || is_carried) || has_gaps && (web.shared || piece.any_in_gaps(readers));
                let crossing = if crosses { Crossing::All } else { Crossing::None };
                *mark = Mark { question: self.question, crossing, listed: None };
            }
            if mark.crossing == Crossing::All {
                mark.list(write, &mut interface.outputs);
            }
        }
        interface
    }
}

impl Mark {
    fn list<A: smallvec::Array<Item = Port>>(&mut self, access: &Access, ports: &mut SmallVec<A>) {
        let port = Port { web: access.web, datum: access.datum };
        if self.listed.is_none_or(|first| first != port.datum && !ports.contains(&port)) {
            ports.push(port);
            self.listed.get_or_insert(port.datum);
        }
    }
}
