//! Prints that are not there at all.

use memchr::memmem;
use plansight_model::syntax::StmtKind;
use plansight_rewrite::Format;

use super::expected::Template;
use crate::editing::candidate::{Schema, Splice};
use crate::editing::layout::lifted;
use crate::schemas::{Scene, is_number};

pub fn add(scene: &mut Scene) {
    let (view, expected) = (scene.view, scene.expected);
    let plain = |text: &Vec<u8>| Format { texts: vec![text.clone()], conversions: Vec::new() };
    let lacking = expected.hunks.iter().map(|it| &it.new).filter(|it| it.len() > 1 && expected.is_common(it)).take(3);
    let lines = expected.lines.iter().filter_map(|it| if let [line] = &it.0[..] { Some(line) } else { None });
    let lines = lines.filter(|it| expected.is_common(it) && !it.trim_ascii().is_empty()).take(3);
    let separators =
        expected.separators.iter().filter(|it| expected.hunks.iter().any(|hunk| memmem::find(&hunk.new, it).is_some()));
    let mut prints: Vec<_> = separators
        .map(|it| (it, -1.5))
        .chain(lacking.chain(lines).map(|it| (it, 0.0)))
        .map(|(it, cost)| (format!("printf({});", plain(it).literal()), cost))
        .collect();
    prints.dedup_by(|a, b| a.0 == b.0);
    for gap in scene.gaps() {
        prints.iter().for_each(|(text, cost)| scene.insert(Schema::Insertion, &gap, text.as_str()).cost = *cost);
    }
    // A case that is left over may print as its neighbour does, or a line that nothing prints.
    for id in scene.statements.clone() {
        let &StmtKind::If { then, otherwise: None, .. } = view.kind(id) else { continue };
        let own = view.items(then).first().filter(|&&it| view.is_simple(it)).map(|&it| view.line(view.span(it)));
        let is_closed = view.is_simple(then) || matches!(view.kind(then), StmtKind::Block(_));
        for text in prints.iter().map(|it| &it.0).chain(&own).filter(|_| is_closed) {
            let text = [&lifted(view, view.span(id), 0)[..], b"\nelse\n\t", text.as_bytes()].concat();
            scene.add(Schema::Insertion, [Splice::over(view.span(id), text)]);
        }
    }
    let Some(Template(texts)) = expected.lines.iter().find(|it| it.0.len() == 2) else { return };
    let body = view.items(view.function.body);
    let Some(&last) = body.last().filter(|&&it| view.is_action(it)) else { return };
    let gap = if matches!(view.kind(last), StmtKind::Return(_)) {
        Splice::before(view.span(last), "")
    } else {
        Splice::after(view.span(last), "")
    };
    for (_, variable) in view.variables_at(gap.span).into_iter().filter(|it| is_number(&it.1.ty)).take(8) {
        let conversion = if variable.ty.is_float() { "%f" } else { "%d" };
        let format = Format { texts: texts.clone(), conversions: vec![conversion.into()] };
        let format = expected.shapes.first().map_or(format.clone(), |shape| format.reshaped(shape));
        scene.insert(Schema::Insertion, &gap, format!("printf({}, {});", format.literal(), variable.name));
    }
}
