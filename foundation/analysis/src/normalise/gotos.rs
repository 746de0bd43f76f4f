//! Turns a `goto` to a label of an enclosing block into a loop (backwards) or an exit from a scope (forwards).

use plansight_model::normal::{Block, Label, StmtId, StmtKind};

use super::builder::Builder;

/// A function with more labels is a generated state machine, which has no structure to recover.
const MAX_TARGETS: usize = 64;

pub fn structure(out: &mut Builder, mut body: Block) -> Block {
    let targets = out.function.statements.iter().filter(|it| matches!(it.kind, StmtKind::Target(_))).count();
    if (1..=MAX_TARGETS).contains(&targets) {
        structure_block(out, &mut body);
    }
    body
}

fn structure_block(out: &mut Builder, block: &mut Block) {
    // Loops come first, since a scope may then hold a whole loop but a loop never half a scope.
    let mut index = 0;
    while index < block.len() {
        close_loop(out, block, index);
        index += 1;
    }
    for &statement in block.iter() {
        out.edit_blocks(statement, structure_block);
    }
    let mut index = 0;
    while index < block.len() {
        index = close_scope(out, block, index);
    }
}

/// If the statement at `index` is a target that later ones jump back to, wraps those in a loop.
fn close_loop(out: &mut Builder, block: &mut Block, index: usize) {
    let &StmtKind::Target(target) = out.kind(block[index]) else { return };
    let jumps = jumps_to(out, &block[index..], target);
    let Some(&(last, _)) = jumps.last() else { return };
    let label = redirect(out, &jumps, target, StmtKind::Continue);
    adopt_place(out, block[index]);
    let mut body: Block = block.drain(index + 1..=index + last).collect();
    body.push(out.statement(StmtKind::Break(label)));
    block.insert(index + 1, out.statement(StmtKind::Loop { label, head: Block::new(), body, tail: Block::new() }));
}

/// If the statement at `index` is a target, wraps the earlier ones that jump to it in a scope, and removes it once
/// nothing jumps to it. Returns the index of the statement after it.
fn close_scope(out: &mut Builder, block: &mut Block, mut index: usize) -> usize {
    let &StmtKind::Target(target) = out.kind(block[index]) else { return index + 1 };
    let jumps = jumps_to(out, &block[..index], target);
    if let Some(&(first, _)) = jumps.first() {
        let label = redirect(out, &jumps, target, StmtKind::Break);
        adopt_place(out, block[index]);
        out.function.goto_labels.extend((!out.inlined).then_some(label));
        let body = block.drain(first..index).collect();
        block.insert(first, out.statement(StmtKind::Scope { label, body }));
        index = first + 1;
    }
    if out.jumps[target] > 0 {
        return index + 1;
    }
    block.remove(index);
    index
}

/// The `goto`s to a target, each with the index of the statement of `block` that holds it.
fn jumps_to(out: &Builder, block: &[StmtId], target: Label) -> Vec<(usize, StmtId)> {
    let mut jumps = Vec::new();
    for (index, &root) in block.iter().enumerate() {
        out.walk(&[root], &mut |id, kind| {
            if matches!(kind, StmtKind::Goto(label) if *label == target) {
                jumps.push((index, id));
            }
        });
    }
    jumps
}

fn redirect(out: &mut Builder, jumps: &[(usize, StmtId)], target: Label, jump: fn(Label) -> StmtKind) -> Label {
    let label = out.jumps.push(jumps.len() as u32);
    out.jumps[target] -= jumps.len() as u32;
    jumps.iter().for_each(|&(_, id)| out.function.statements[id].kind = jump(label));
    label
}

/// The statements that are made next stand where the label did.
fn adopt_place(out: &mut Builder, target: StmtId) {
    let target = &out.function.statements[target];
    (out.span, out.inlined) = (target.span, target.inlined);
}
