//! A function as a few nested steps: its plans, and the loops and large chunks that have none.

use plansight_model::chunk::{Chunk, Cut};
use plansight_model::normal::{StmtId, StmtKind};
use plansight_model::source::Span;
use rustc_hash::{FxHashMap, FxHashSet};

use super::callees::{self, Call};
use super::explanation::{self, Nearest, main_root};
use super::{Finished, Reported, Request, Step, StepKind, wording};

/// Code is a step of its own if this many of its lines are in no plan and no inner loop.
const SIZEABLE_LINES: usize = 5;

/// An initialiser that stands further than this above the rest of a step is left out of its range of lines.
const GAP_LINES: u32 = 3;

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
    calls: Vec<Call>,
}

/// The steps in reading order, and the calls that may join them once the callees' plans are known.
pub(super) fn outline(finished: Finished, request: Request) -> (Vec<Step>, Vec<Call>) {
    let calls = callees::calls(finished);
    let mut builder = Builder { finished, request, nodes: Vec::new(), owners: FxHashMap::default(), calls };
    builder.add_plans();
    builder.add_the_rest();
    builder.finish()
}

impl Builder<'_> {
    fn is_shown(&self, found: &Reported) -> bool {
        let library = self.finished.library;
        !library.plans[found.plan()].header.trivial || self.request.sought.is_some_and(|plan| found.is(plan, library))
    }

    /// The first and last line of the statements that are around and after `main`.
    fn range(&self, main: StmtId, statements: &[StmtId]) -> (u32, u32) {
        let Finished { function, file, .. } = self.finished;
        let lines = function.lines(file, statements.iter().copied());
        // A `do` loop's own span is its test, at the bottom.
        let inside = statements.iter().filter(|&&it| function.contains(main, it) && !function.statements[it].inlined);
        let main_line =
            file.line(inside.chain([&main]).map(|&it| function.statements[it].span.start).min().unwrap_or(0));
        let above = lines.iter().rev().filter(|&&line| line < main_line);
        let first = above.fold(main_line, |first, &line| if first - line <= GAP_LINES { line } else { first });
        (first, lines.last().copied().unwrap_or(main_line))
    }

    fn add_plans(&mut self) {
        let Finished { board, library, reported, function, .. } = self.finished;
        let shown: Vec<_> = (0..reported.len()).filter(|&index| self.is_shown(&reported[index])).collect();
        for (node, found) in shown.iter().map(|&index| &reported[index]).enumerate() {
            let plan = &library.plans[found.plan()];
            let (line, end_line) = self.range(found.main, &found.instance.statements);
            let step = Step {
                kind: StepKind::Plan,
                depth: 0,
                line,
                end_line,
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

    /// Adds each loop that has no plan or does much besides its plans, and each large chunk at the top level.
    fn add_the_rest(&mut self) {
        let Finished { board, library, function, reported, .. } = self.finished;
        let nearest = self.request.settings.explain.then(|| Nearest::new(board, library, function));
        let planned: FxHashSet<_> = self.owners.keys().map(|&id| function.statements[id].span).collect();
        // The nodes of the plans that begin at each loop, and that nothing else holds.
        let mut outermost = FxHashMap::<_, Vec<_>>::default();
        for (node, found) in reported.iter().filter(|found| self.is_shown(found)).enumerate() {
            if found.parent.is_none() && !function.ancestors(found.main).any(|outer| found.has(outer)) {
                outermost.entry(found.main).or_default().push(node);
            }
        }

        for (_, chunk) in board.all::<Chunk>().filter(|(_, chunk)| chunk.cut == Cut::Smallest) {
            let Some(root) = main_root(function, chunk).filter(|&it| !function.statements[it].inlined) else {
                continue;
            };
            let has_bare_lines = |enough| self.bare_lines(chunk, root, &planned) >= enough;
            let kind = match (function.is_loop(root), self.owners.contains_key(&root)) {
                (true, false) => StepKind::Loop,
                (true, true) if outermost.contains_key(&root) && has_bare_lines(SIZEABLE_LINES) => StepKind::Mixed,
                (false, false) if chunk.parent.is_none() => {
                    let is_constant =
                        chunk.inputs.is_empty() && matches!(function.statements[root].kind, StmtKind::Assign { .. });
                    if !has_bare_lines(if self.request.every_step && !is_constant { 1 } else { SIZEABLE_LINES }) {
                        continue;
                    }
                    StepKind::Chunk
                }
                _ => continue,
            };
            let (line, end_line) = self.range(root, &chunk.members);
            let sentence = wording::unexplained(self.finished, chunk, root, &self.calls);
            let reasons = nearest.as_ref().map(|nearest| nearest.to(root)).unwrap_or_default();
            let step = Step { kind, depth: 0, line, end_line, sentence, plan: None, libc: None, reasons };
            let node = self.nodes.len();
            self.nodes.push(Node { step, anchor: root, parent: None });
            self.owners.insert(root, node);
            outermost.get(&root).into_iter().flatten().for_each(|&plan| self.nodes[plan].parent = Some(node));
        }
    }

    /// How many of a chunk's lines no other step speaks for.
    fn bare_lines(&self, chunk: &Chunk, root: StmtId, planned: &FxHashSet<Span>) -> usize {
        let function = self.finished.function;
        let mut inner_loop_end = StmtId::new(0);
        let bare = chunk.members.iter().filter_map(|&id| {
            let statement = &function.statements[id];
            if id != root && function.is_loop(id) {
                inner_loop_end = inner_loop_end.max(statement.end);
            }
            let says_something =
                !statement.inlined && !matches!(statement.kind, StmtKind::Target(_) | StmtKind::Scope { .. });
            (id >= inner_loop_end && says_something && !planned.contains(&statement.span)).then_some(statement.span)
        });
        bare.map(|span| self.finished.file.line(span.start)).collect::<FxHashSet<_>>().len()
    }

    fn owner_around(&self, statement: StmtId) -> Option<usize> {
        self.finished.function.ancestors(statement).find_map(|outer| self.owners.get(&outer).copied())
    }

    fn finish(mut self) -> (Vec<Step>, Vec<Call>) {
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

        let mut calls = std::mem::take(&mut self.calls);
        for call in &mut calls {
            // A call in a loop's header is part of the loop, but one that starts a plan is not part of that plan.
            let holds_others = |&id: &StmtId| self.finished.function.statements[id].end > id + 1;
            let own = call.statement.filter(holds_others).and_then(|statement| self.owners.get(&statement).copied());
            call.within = own.or_else(|| self.owner_around(call.statement?)).map(|node| position[node]);
        }
        let mut steps: Vec<_> = self.nodes.into_iter().map(|node| Some(node.step)).collect();
        (order.into_iter().filter_map(|(index, depth)| Some(Step { depth, ..steps[index].take()? })).collect(), calls)
    }
}
