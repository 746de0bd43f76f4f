//! Slices: the part of a loop that one of its outputs needs.

use plansight_analysis::flow::{Access, Flow, Part, WebId};
use plansight_model::chunk::Chunk;
use plansight_model::normal::{Function, Label, StmtId, StmtKind};
use smallvec::SmallVec;

/// A loop that has more outputs, or more statements, is not sliced.
const MAX_OUTPUTS: usize = 8;
const MAX_STATEMENTS: usize = 100;

/// A variable, an array, a field, what is printed, or the result.
pub(crate) type Output = (WebId, Part);

/// Slices the first-cut chunk of one loop.
pub(crate) struct Slicer<'a> {
    function: &'a Function,
    flow: &'a Flow,
    chunk: &'a Chunk,
    the_loop: StmtId,
    /// Each write in the chunk.
    writes: Vec<&'a Access>,
    pub outputs: SmallVec<[Output; MAX_OUTPUTS]>,
}

impl<'a> Slicer<'a> {
    /// None unless the loop has several outputs. A counter that is dead after the loop is no output, and nor is the
    /// input that it consumes.
    pub fn new(function: &'a Function, flow: &'a Flow, chunk: &'a Chunk, the_loop: StmtId) -> Option<Self> {
        if chunk.members.len() > MAX_STATEMENTS {
            return None;
        }
        let mut outputs = SmallVec::<[Output; MAX_OUTPUTS]>::new();
        for write in flow.accesses(the_loop..function.statements[the_loop].end).iter().filter(|it| it.writes()) {
            let is_work = write.part != Part::INPUT && !flow.effects(write.statement).ends;
            if !is_work || !chunk.outputs.contains(&write.datum) {
                continue;
            }
            match outputs.iter_mut().find(|(web, part)| *web == write.web && part.overlaps(write.part)) {
                Some((_, part)) => *part = write.part.min(*part),
                None => outputs.push((write.web, write.part)),
            }
        }
        (2..=MAX_OUTPUTS).contains(&outputs.len()).then(|| {
            let writes = chunk.members.iter().flat_map(|&it| flow.own_accesses(it)).filter(|it| it.writes()).collect();
            Self { function, flow, chunk, the_loop, writes, outputs }
        })
    }

    /// The statements inside the loop that write an output.
    pub fn writers_in_loop(&self, output: Output) -> impl Iterator<Item = StmtId> {
        self.writers(output).filter(|&it| it > self.the_loop)
    }

    fn writers(&self, (web, part): Output) -> impl Iterator<Item = StmtId> {
        self.writes.iter().filter(move |it| it.web == web && it.part.overlaps(part)).map(|it| it.statement)
    }

    /// The output's writes, all that they depend on, and all that decides how long the loop runs.
    pub fn slice(&self, output: Output) -> Vec<StmtId> {
        let (function, flow, members) = (self.function, self.flow, &self.chunk.members);
        let mut kept = vec![false; members.len()];
        let mut needed = SmallVec::<[Output; 16]>::new();
        let mut pending: Vec<_> = self.writers(output).chain([self.the_loop]).collect();
        let (mut has_unknown_writers, mut has_shared_writers) = (false, false);
        while !pending.is_empty() {
            while let Some(statement) = pending.pop() {
                let Ok(at) = members.binary_search(&statement) else { continue };
                if std::mem::replace(&mut kept[at], true) {
                    continue;
                }
                pending.extend(function.statements[statement].parent);
                let mut reads_shared = false;
                for read in flow.own_accesses(statement).iter().filter(|it| !it.writes()) {
                    reads_shared |= flow.webs[read.web].shared;
                    if !needed.contains(&(read.web, read.part)) {
                        needed.push((read.web, read.part));
                        pending.extend(self.writers((read.web, read.part)));
                    }
                }
                if reads_shared && !std::mem::replace(&mut has_unknown_writers, true) {
                    pending.extend(members.iter().filter(|&&it| flow.effects(it).writes_shared));
                }
                if flow.effects(statement).reads_shared && !std::mem::replace(&mut has_shared_writers, true) {
                    pending.extend(self.writes.iter().filter(|it| flow.webs[it.web].shared).map(|it| it.statement));
                }
            }
            let left_out = members.iter().zip(&kept).filter(|(_, kept)| !**kept).map(|(&it, _)| it);
            pending.extend(left_out.filter(|&it| self.steers(it, &kept)));
        }
        members.iter().zip(kept).filter(|(_, kept)| *kept).map(|(&it, _)| it).collect()
    }

    /// Whether a statement is a jump that decides if, or how often, a kept statement runs.
    fn steers(&self, statement: StmtId, kept: &[bool]) -> bool {
        let statements = &self.function.statements;
        let (Some(target), is_break) = (match statements[statement].kind {
            StmtKind::Break(label) => (self.labelled(statement, label), true),
            StmtKind::Continue(label) => (self.labelled(statement, label), false),
            StmtKind::Target(_) => return true,
            _ => return self.flow.jumps(statement..statement + 1),
        }) else {
            return true;
        };
        let skipped = match &statements[target].kind {
            StmtKind::Loop { .. } if is_break => target..statements[target].end,
            StmtKind::Loop { tail, .. } => statement..tail.first().copied().unwrap_or(statements[target].end),
            _ => statement..statements[target].end,
        };
        let position = |statement| self.chunk.members.partition_point(|&it| it < statement);
        kept[position(skipped.start)..position(skipped.end).max(position(skipped.start))].contains(&true)
    }

    /// The loop or scope that a jump leaves, unless it lies outside the chunk.
    fn labelled(&self, jump: StmtId, wanted: Label) -> Option<StmtId> {
        self.function.ancestors(jump).take_while(|&it| it >= self.the_loop).find(|&it| {
            matches!(self.function.statements[it].kind,
                StmtKind::Loop { label, .. } | StmtKind::Scope { label, .. } if label == wanted)
        })
    }
}
