//! A function as a few nested steps: its plans, and the loops and large chunks that have none.

use plansight_model::chunk::{Chunk, Cut};
use plansight_model::normal::{StmtId, StmtKind};
use rustc_hash::{FxHashMap, FxHashSet};

use super::callees::{self, Call};
use super::explanation::{self, Nearest, main_root};
use super::selection::is_loop;
use super::{Finished, Reported, Request, Step, StepKind, wording};

/// Code with no plan and no loop is a step if it has this many lines.
const SIZEABLE_LINES: usize = 5;

/// An initialiser that stands further than this above the rest of a plan is left out of its range of lines.
const GAP_LINES: u32 = 2;

struct Node {
    step: Step,
    /// The statement that places it in the function.
    anchor: StmtId,
    parent: Option<usize>,
}

/// Steps are made flat, and then each is put under the step that owns the nearest statement around it.
struct Builder<'a> {
    finished: Finished<'a>,
    request: Request,
    nodes: Vec<Node>,
    owners: FxHashMap<StmtId, usize>,
}

/// The steps in reading order, and the calls that may join them once the callees' plans are known.
pub(super) fn outline(finished: Finished, request: Request) -> (Vec<Step>, Vec<Call>) {
    let mut builder = Builder { finished, request, nodes: Vec::new(), owners: FxHashMap::default() };
    builder.add_plans();
    builder.add_the_rest();
    builder.finish()
}

/// The lines of some statements, in order.
pub(super) fn lines(finished: Finished, statements: impl Iterator<Item = StmtId>) -> Vec<u32> {
    let mut spans: Vec<_> = statements.map(|statement| finished.function.statements[statement].span).collect();
    spans.dedup();
    let mut lines: Vec<_> = spans.into_iter().flat_map(|span| finished.file.lines(span)).collect();
    lines.sort_unstable();
    lines.dedup();
    lines
}

impl Builder<'_> {
    fn is_shown(&self, found: &Reported) -> bool {
        let library = self.finished.library;
        !library.plans[found.plan()].header.trivial || self.request.sought.is_some_and(|plan| found.is(plan, library))
    }

    fn add_plans(&mut self) {
        let Finished { board, library, reported, function, file, .. } = self.finished;
        let shown: Vec<_> = (0..reported.len()).filter(|&index| self.is_shown(&reported[index])).collect();
        for (node, found) in shown.iter().map(|&index| &reported[index]).enumerate() {
            let plan = &library.plans[found.plan()];
            let lines = lines(self.finished, found.instance.statements.iter().copied());
            let main_line = file.line(function.statements[found.main].span.start);
            let above = lines.iter().rev().filter(|&&line| line < main_line);
            let step = Step {
                kind: StepKind::Plan,
                depth: 0,
                line: above.fold(main_line, |first, &line| if first - line <= GAP_LINES { line } else { first }),
                end_line: lines.last().copied().unwrap_or(main_line),
                sentence: plan.sentence(found.instance.form.form, &found.instance.roles),
                plan: Some(plan.name.clone()),
                libc: plan.header.libc.clone(),
                reasons: if self.request.settings.explain { explanation::why(board, found.id) } else { Vec::new() },
            };
            let parent = found.parent.and_then(|parent| shown.binary_search(&parent).ok());
            // Its outermost statement, so that nothing is ever put under a step that it holds.
            let statements = found.instance.statements.iter().copied();
            let anchor = statements.clone().min_by_key(|&it| function.ancestors(it).count()).unwrap_or(found.main);
            self.nodes.push(Node { step, anchor, parent });
            for statement in statements {
                let owner = self.owners.entry(statement).or_insert(node);
                if found.instance.statements.len() < reported[shown[*owner]].instance.statements.len() {
                    *owner = node;
                }
            }
        }
    }

    /// Adds each loop that no plan has, and each large chunk at the top level.
    fn add_the_rest(&mut self) {
        let Finished { board, function, reported, .. } = self.finished;
        let nearest = self.request.settings.explain.then(|| Nearest::new(board, function));
        let trivial: FxHashMap<_, _> =
            reported.iter().filter(|it| !self.is_shown(it)).map(|it| (it.main, it)).collect();
        let planned: FxHashSet<_> = self.owners.keys().copied().collect();

        for (_, chunk) in board.all::<Chunk>().filter(|(_, chunk)| chunk.cut == Cut::Smallest) {
            let Some(root) = main_root(function, chunk) else { continue };
            let is_loop = is_loop(function, root);
            if planned.contains(&root)
                || function.statements[root].inlined
                || !(is_loop || self.is_sizeable(chunk, &planned))
            {
                continue;
            }
            let (kind, statements) = match is_loop {
                true => (StepKind::Loop, function.subtree(root).collect()),
                false => (StepKind::Chunk, chunk.members.clone()),
            };
            let spans = statements.iter().map(|&statement| function.statements[statement].span);
            let Some(extent) = spans.reduce(|a, b| a.join(b)) else { continue };
            let (line, end_line) = self.finished.file.lines(extent).into_inner();
            let sentence = wording::unexplained(self.finished, chunk, root, trivial.get(&root).copied());
            let reasons = nearest.as_ref().map(|nearest| nearest.to(root)).unwrap_or_default();
            let step = Step { kind, depth: 0, line, end_line, sentence, plan: None, libc: None, reasons };
            self.owners.insert(root, self.nodes.len());
            self.nodes.push(Node { step, anchor: root, parent: None });
        }
    }

    fn is_sizeable(&self, chunk: &Chunk, planned: &FxHashSet<StmtId>) -> bool {
        let function = self.finished.function;
        if chunk.parent.is_some() {
            return false;
        }
        // What a loop inside does is said by that loop's own step.
        let mut loop_end = StmtId::new(0);
        let bare = chunk.members.iter().copied().filter(|&id| {
            let statement = &function.statements[id];
            if is_loop(function, id) {
                loop_end = loop_end.max(statement.end);
            }
            let says_something = !matches!(statement.kind, StmtKind::Target(_) | StmtKind::Scope { .. });
            id >= loop_end && says_something && !statement.inlined && !planned.contains(&id)
        });
        let mut starts: Vec<_> = bare.map(|id| self.finished.file.line(function.statements[id].span.start)).collect();
        starts.sort_unstable();
        starts.dedup();
        starts.len() >= if self.request.every_step { 1 } else { SIZEABLE_LINES }
    }

    fn owner_around(&self, statement: StmtId) -> Option<usize> {
        self.finished.function.ancestors(statement).find_map(|outer| self.owners.get(&outer).copied())
    }

    fn finish(self) -> (Vec<Step>, Vec<Call>) {
        let top = self.nodes.len();
        let mut children = vec![Vec::new(); top + 1];
        for (index, node) in self.nodes.iter().enumerate() {
            children[node.parent.or_else(|| self.owner_around(node.anchor)).unwrap_or(top)].push(index);
        }
        children.iter_mut().for_each(|siblings| siblings.sort_by_key(|&it| self.nodes[it].step.line));

        let mut order = Vec::with_capacity(top);
        let mut pending: Vec<_> = children[top].iter().rev().map(|&index| (index, 0)).collect();
        while let Some((index, depth)) = pending.pop() {
            order.push((index, depth));
            pending.extend(children[index].iter().rev().map(|&child| (child, depth + 1)));
        }
        let mut position = vec![0; top];
        order.iter().enumerate().for_each(|(at, &(index, _))| position[index] = at);

        let step_around = |statement| {
            let own = self
                .owners
                .get(&statement)
                .copied()
                .filter(|_| self.finished.function.statements[statement].end > statement + 1);
            own.or_else(|| self.owner_around(statement)).map(|node| position[node])
        };
        let calls = callees::calls(self.finished, step_around);
        let mut steps: Vec<_> = self.nodes.into_iter().map(|node| Some(node.step)).collect();
        (order.into_iter().filter_map(|(index, depth)| Some(Step { depth, ..steps[index].take()? })).collect(), calls)
    }
}
