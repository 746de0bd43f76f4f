//! Builds a function's value graph, by running its normal form once on symbols.

mod conditions;
mod control;
mod exits;
mod expressions;
mod loops;
mod memory;
mod recurrences;
mod states;
mod terms;

use plansight_model::normal::{Function, Label, StmtId};
use plansight_model::values::{Landing, LoopId, Seen, Sighting, TermId, Values};

use terms::Graph;

pub fn evaluate(function: &Function) -> Values {
    let mut evaluator = Evaluator {
        function,
        graph: Graph::with_capacity(function.expressions.len()),
        now: Some(Moment::new(function.variables.len())),
        statement: StmtId::new(0),
        within: None,
        jumps: Vec::new(),
        cells: Vec::new(),
        last_writes: vec![None; function.variables.len()],
        writes: Vec::new(),
        exposed: Vec::new(),
        local_labels: Vec::new(),
    };
    evaluator.block(&function.body);
    evaluator.join_returns();
    let mut graph = evaluator.graph;
    graph.values.sightings.sort_by_key(|it| it.statement);
    states::describe(&mut graph);
    graph.values
}

struct Evaluator<'a> {
    function: &'a Function,
    graph: Graph,
    /// `None` after a jump.
    now: Option<Moment>,
    statement: StmtId,
    within: Option<LoopId>,
    /// Those that have not arrived yet, in order.
    jumps: Vec<Jump>,
    /// The fixed addresses that the open loops store to. Each has a slot after those of the variables.
    cells: Vec<TermId>,
    /// By variable.
    last_writes: Vec<Option<StmtId>>,
    /// The slots that have been written inside the open loops.
    writes: Vec<(usize, StmtId)>,
    /// The variables that unknown code can reach, and that have been given a value here.
    exposed: Vec<usize>,
    /// The labels that can be jumped to without leaving the innermost loop.
    local_labels: Vec<Label>,
}

/// All that is known at one point of one path.
#[derive(Clone)]
struct Moment {
    /// `None` where nothing has been assigned.
    slots: Vec<Option<TermId>>,
    /// Recent stores, by address.
    memory: Vec<(TermId, TermId)>,
    /// The conditions under which this point is reached from the start of the iteration or function. That no earlier
    /// exit was taken goes without saying.
    path: Vec<TermId>,
    /// The condition for getting past the latest such exit.
    survived: TermId,
    /// The latest label on the way here.
    landing: Option<Landing>,
    /// Its slots were not kept, to bound the memory that a huge function takes.
    is_forgotten: bool,
}

impl Moment {
    fn new(slots: usize) -> Self {
        Self {
            slots: vec![None; slots],
            memory: Vec::new(),
            path: Vec::new(),
            survived: Values::TRUE,
            landing: None,
            is_forgotten: false,
        }
    }
}

struct Jump {
    to: Destination,
    from: StmtId,
    moment: Moment,
}

#[derive(Clone, Copy, PartialEq)]
enum Destination {
    EndOf(Label),
    TailOf(Label),
    Return(Option<TermId>),
    /// A `goto` that is not followed, or a call that does not return.
    Elsewhere,
}

impl Destination {
    fn ends_function(self) -> bool {
        matches!(self, Self::Return(_) | Self::Elsewhere)
    }
}

impl Evaluator<'_> {
    fn moment(&mut self) -> &mut Moment {
        self.now.as_mut().expect("only statements that can be reached are evaluated")
    }

    fn sight(&mut self, term: TermId, seen: Seen) {
        self.graph.values.sightings.push(Sighting { statement: self.statement, term, seen });
    }

    fn guard(&mut self) -> TermId {
        let path = self.now.as_ref().map_or(&[][..], |now| &now.path);
        self.graph.all(path)
    }
}
