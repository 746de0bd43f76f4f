//! Statements that move, go, or come to depend on others in another way.

use plansight_model::source::Span;
use plansight_model::syntax::{StmtId, StmtKind};

use super::Scene;
use crate::editing::candidate::{Schema, Splice};
use crate::editing::layout::lifted;
use crate::trying::berths::MAX_BYTES;

/// How many places a statement moves within its block.
const FURTHEST: isize = 3;

pub fn add(scene: &mut Scene) {
    let view = scene.view;
    for id in scene
        .statements
        .clone()
        .into_iter()
        .filter(|&it| view.is_action(it) && view.span(it).range().len() <= MAX_BYTES)
    {
        if view.is_listed(id) {
            moves(scene, id);
        }
        if !view.is_simple(id) && !view.is_chained(id) {
            scene.add(Schema::Removal, [Splice::over(view.span(id), "")]).cost = 0.5;
            bodies(scene, id);
        }
        match *view.kind(id) {
            StmtKind::If { then, otherwise, .. } => conditional(scene, id, then, otherwise),
            StmtKind::While { body, .. } => {
                scene.add(Schema::Structure, [Splice::over(keyword(scene, id, "while"), "if")]).cost = 0.5;
                let braced = matches!(view.kind(body), StmtKind::Block(_));
                let [open, close]: [&[u8]; 2] = if braced { [b"do ", b" "] } else { [b"do\n\t", b"\n"] };
                let text = [
                    open,
                    &lifted(view, view.span(body), usize::from(!braced)),
                    close,
                    view.bytes(view.header(id)),
                    b";",
                ];
                scene.add(Schema::Structure, [Splice::over(view.span(id), text.concat())]);
            }
            StmtKind::DoWhile { body, condition } => {
                let text = [format!("while ({}) ", view.text(condition)).as_bytes(), &lifted(view, view.span(body), 0)]
                    .concat();
                scene.add(Schema::Structure, [Splice::over(view.span(id), text)]);
            }
            StmtKind::Break if view.ancestors(id).any(|it| view.is_loop(it)) => {
                scene.add(Schema::Operator, [Splice::over(view.span(id), "continue;")]).cost = 1.0;
            }
            StmtKind::Continue => scene.add(Schema::Operator, [Splice::over(view.span(id), "break;")]).cost = 1.0,
            _ => {}
        }
    }
}

fn keyword(scene: &Scene, id: StmtId, word: &str) -> Span {
    let start = scene.view.span(id).start;
    Span { start, end: start + word.len() as u32 }
}

/// Along its block, out of the statement around it, and into its neighbours.
fn moves(scene: &mut Scene, id: StmtId) {
    let (view, span) = (scene.view, scene.view.span(id));
    let mut gaps = Vec::new();
    for offset in (-FURTHEST..=FURTHEST).filter(|&it| it != 0) {
        let Some(other) = view.neighbour(id, offset).filter(|&it| view.is_action(it)) else { continue };
        gaps.push(if offset < 0 { Splice::before(view.span(other), "") } else { Splice::after(view.span(other), "") });
        for items in view.kind(other).bodies().into_iter().map(|it| view.items(it)).filter(|_| offset.abs() == 1) {
            let mut actions =
                items.into_iter().filter(|&it| view.is_action(it) && !view.is_chained(it)).map(|it| view.span(it));
            let first = actions.next();
            gaps.extend(first.map(|it| Splice::before(it, "")));
            gaps.extend(actions.next_back().or(first).map(|it| Splice::after(it, "")));
        }
    }
    for outer in view.ancestors(id).filter(|&it| view.is_action(it) && !view.is_chained(it)).take(2) {
        gaps.extend([Splice::before(view.span(outer), ""), Splice::after(view.span(outer), "")]);
    }
    for gap in gaps.into_iter().filter(|it| view.is_in_scope(span, it.replaced())) {
        scene.add(Schema::Structure, [Splice::over(span, ""), Splice { text: lifted(view, span, 0), ..gap }]).cost =
            0.8;
    }
}

/// A body may stand alone, or have lost its statements to a stray semicolon or to missing braces.
fn bodies(scene: &mut Scene, id: StmtId) {
    let (view, span) = (scene.view, scene.view.span(id));
    let bodies = view.kind(id).bodies();
    for &body in bodies.iter().filter(|_| !matches!(view.kind(id), StmtKind::Switch { .. })) {
        let items = view.items(body);
        let inner = items
            .iter()
            .map(|&it| view.span(it))
            .reduce(Span::join)
            .filter(|&it| view.is_in_scope(it, Span { end: span.start, ..span }));
        let jumps = |&it: &StmtId| matches!(view.kind(it), StmtKind::Break | StmtKind::Continue);
        if let Some(inner) =
            inner.filter(|_| !view.is_loop(id) || !view.statements_in(view.span(body)).iter().any(jumps))
        {
            scene.add(Schema::Removal, [Splice::over(span, lifted(view, inner, 0))]).cost = 0.8;
        }
    }
    let (Some(&body), Some(next)) = (bodies.last(), view.neighbour(id, 1)) else { return };
    let (own, next_span) = (view.span(body), view.span(next));
    if own.end != span.end || matches!(view.kind(next), StmtKind::Declare(_)) {
        return;
    }
    let head = lifted(view, Span { end: own.start, ..span }, 0);
    if matches!(view.kind(body), StmtKind::Empty) {
        let text = [head, lifted(view, Span { start: own.end, ..next_span }, 0)].concat();
        scene.add_alike(Schema::Structure, "semicolon", Splice::over(span.join(next_span), text)).cost = -0.5;
    } else if view.is_simple(body) {
        let text =
            [head.trim_ascii_end(), b" {\n\t", &lifted(view, own, 1), b"\n\t", &lifted(view, next_span, 1), b"\n}"]
                .concat();
        scene.add_alike(Schema::Structure, "braces", Splice::over(span.join(next_span), text));
    }
}

fn conditional(scene: &mut Scene, id: StmtId, then: StmtId, otherwise: Option<StmtId>) {
    let (view, span) = (scene.view, scene.view.span(id));
    let Some(otherwise) = otherwise else {
        if view.is_chained(id) {
            // The last case of a chain takes all that is left.
            let header = Span { end: view.span(then).start, ..span };
            let gap = lifted(view, Span { start: view.header(id).end, ..header }, 0);
            let text = [
                gap.strip_prefix(b" ").unwrap_or(&gap),
                &lifted(view, view.span(then), usize::from(gap.contains(&b'\n') && view.is_simple(then))),
            ]
            .concat();
            scene.add(Schema::Structure, [Splice::over(span, text)]);
        } else {
            scene.add(Schema::Structure, [Splice::over(keyword(scene, id, "if"), "while")]).cost = 0.5;
        }
        let first = [id].into_iter().chain(view.ancestors(id)).find(|&it| !view.is_chained(it)).unwrap_or(id);
        let is_closed = !matches!(view.kind(then), StmtKind::If { .. } | StmtKind::While { .. } | StmtKind::For { .. });
        if let Some(next) = view.neighbour(first, 1).filter(|&it| is_closed && view.is_action(it)) {
            // From the last byte of one to the first of the other, so that the edits of a chain do not overlap.
            let joint = Span { start: span.end - 1, end: view.span(next).start + 1 };
            let mut text = view.bytes(joint).to_vec();
            text.splice(text.len() - 1..text.len() - 1, *b"else ");
            let is_if = matches!(view.kind(next), StmtKind::If { .. });
            scene.add_alike(Schema::Structure, ("else", is_if), Splice::verbatim(joint, text)).cost =
                if is_if { -0.3 } else { 0.3 };
        }
        return;
    };
    let between = Span { start: view.span(then).end, end: view.span(otherwise).start };
    let first = [id].into_iter().chain(view.ancestors(id)).find(|&it| !view.is_chained(it)).unwrap_or(id);
    let text = [
        &lifted(view, Span { end: between.start, ..view.span(first) }, 0)[..],
        b"\n",
        &lifted(view, view.span(otherwise), 0),
    ]
    .concat();
    scene.add(Schema::Structure, [Splice::over(view.span(first), text)]).cost = 0.3;
    scene.add(Schema::Removal, [Splice::over(span, lifted(view, Span { end: between.start, ..span }, 0))]).cost = 0.5;
}
