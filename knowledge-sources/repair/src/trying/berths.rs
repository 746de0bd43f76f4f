//! Finds the smallest piece of a function whose copy can stand in for it, with a splice made.

use plansight_model::Name;
use plansight_model::source::Span;
use plansight_model::syntax::{ExprId, ExprKind, StmtId, StmtKind, Storage};
use plansight_rewrite::{Edit, Role, apply, one_line};
use plansight_runner::probe;
use plansight_text::{Kind, Tokens};

use crate::editing::candidate::{Side, Splice};
use crate::editing::layout::{missing_header, spliced};
use crate::editing::tokens::{renamed, with_tokens};
use crate::editing::view::{View, Views};

/// A longer piece costs less as a build of its own.
pub const MAX_BYTES: usize = 5000;

/// They are in the order in which their code must come, where several begin at one place.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Form {
    /// The places after and before a statement of a block.
    After,
    Before,
    /// Several statements of a block.
    Run,
    Statement,
    Clause,
    Condition,
    Initialiser(Name),
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Berth {
    pub span: Span,
    pub form: Form,
}

impl Berth {
    pub fn role(&self) -> Role {
        match &self.form {
            Form::After | Form::Before | Form::Run => Role::Sequel,
            Form::Statement => Role::Statement,
            Form::Clause => Role::Effect,
            Form::Condition => Role::Condition { is_pure: false },
            Form::Initialiser(name) => Role::Initialiser(name.clone()),
        }
    }

    fn is_beside(&self) -> bool {
        matches!(self.form, Form::After | Form::Before)
    }
}

/// The berths of some splices, each with its copy on one line. `None` if one has no berth.
pub fn copies(views: &Views, splices: &[Splice]) -> Option<Vec<(Berth, String)>> {
    let mut berths =
        splices.iter().map(|it| Some((berth(views.around(it.span)?, it)?, vec![it]))).collect::<Option<Vec<_>>>()?;
    berths.sort_by_key(|(it, _)| (it.span.start, u32::MAX - it.span.end, it.is_beside()));
    let mut merged: Vec<(Berth, Vec<&Splice>)> = Vec::new();
    for (berth, own) in berths {
        match merged.iter_mut().rfind(|(it, _)| !it.is_beside() && berth.span.start < it.span.end) {
            Some((outer, all)) => (outer.span, _) = (outer.span.join(berth.span), all.extend(own)),
            None => merged.push((berth, own)),
        }
    }
    let copy = |(berth, own): (Berth, Vec<&Splice>)| {
        let view = views.around(berth.span)?;
        let text = if berth.is_beside() { own[0].text.clone() } else { spliced(view, berth.span, own) };
        let built_in =
            |name: &[u8]| missing_header(view.file, name).map(|_| format!("__builtin_{}", name.escape_ascii()));
        let text = one_line(&fuelled(&renamed(&text, built_in)))?;
        (text.len() <= MAX_BYTES).then_some((berth, text))
    };
    merged.into_iter().map(copy).collect()
}

fn berth(view: &View, splice: &Splice) -> Option<Berth> {
    let (span, id) = (splice.span, view.holder(splice.span));
    match splice.side {
        Side::Before if view.is_listed(id) => return Some(Berth { span, form: Form::Before }),
        Side::After if view.is_listed(id) => return Some(Berth { span, form: Form::After }),
        Side::Over | Side::Verbatim => {
            let mut parts =
                parts(view, id).into_iter().map(|(it, form)| Berth { span: view.expression(it).span, form });
            if let Some(part) = parts.find(|it| it.span.contains(span) && !splice.text.is_empty()) {
                return Some(part);
            }
        }
        _ => {}
    }
    [id].into_iter().chain(view.ancestors(id)).find_map(|id| whole(view, id, span))
}

/// The expressions of a statement's own that can be switched alone.
fn parts(view: &View, id: StmtId) -> Vec<(ExprId, Form)> {
    let mut parts: Vec<_> = view.condition(id).map(|it| (it, Form::Condition)).into_iter().collect();
    let mut first = Some(id);
    if let StmtKind::For { init, step, .. } = *view.kind(id) {
        first = init;
        let start = init.and_then(|it| if let StmtKind::Expr(it) = *view.kind(it) { Some(it) } else { None });
        parts.extend(start.into_iter().chain(step).map(|it| (it, Form::Clause)));
    }
    if let Some(StmtKind::Declare(declared)) = first.map(|it| view.kind(it)) {
        for (variable, value) in declared.iter().filter_map(|&(var, it)| Some((&view.function.variables[var], it?))) {
            let is_number = variable.ty.is_integer() || variable.ty.is_float();
            if variable.storage == Storage::Local
                && is_number
                && !matches!(view.expression(value).kind, ExprKind::List(_))
            {
                parts.push((value, Form::Initialiser(variable.name.clone())));
            }
        }
    }
    parts
}

/// The statement, or those of a block that a span touches, if they can be copied.
fn whole(view: &View, id: StmtId, span: Span) -> Option<Berth> {
    let berth = match view.kind(id) {
        StmtKind::Declare(_) | StmtKind::Case { .. } | StmtKind::Label { .. } => return None,
        StmtKind::Block(items) if view.span(id).start < span.start && span.end < view.span(id).end => {
            let first = items.iter().position(|&it| view.span(it).end > span.start)?;
            let mut last = items.iter().rposition(|&it| view.span(it).start < span.end)?.max(first);
            // What is declared is needed until the block ends.
            if items[first..=last].iter().any(|&it| matches!(view.kind(it), StmtKind::Declare(_))) {
                last = items.len() - 1;
            }
            Berth { span: view.span(items[first]).join(view.span(items[last])).join(span), form: Form::Run }
        }
        _ => Berth { span: view.span(id), form: Form::Statement },
    };
    let is_entered = |&it: &StmtId| match view.kind(it) {
        StmtKind::Label { .. } => true,
        StmtKind::Case { .. } => {
            let switch = view.ancestors(it).find(|&it| matches!(view.kind(it), StmtKind::Switch { .. }));
            switch.is_none_or(|it| !berth.span.contains(view.span(it)))
        }
        _ => false,
    };
    let mut inside = view.statements_in(berth.span).iter();
    (id != view.function.body || berth.form == Form::Run).then_some(()).filter(|()| !inside.any(is_entered))?;
    Some(berth)
}

/// A copy has no probes, so its loops get their fuel by their tokens.
fn fuelled(text: &[u8]) -> Vec<u8> {
    let edits = with_tokens(text, |tokens| {
        let prints = tokens.iter().any(|it| it.text == b"printf" || it.text == b"scanf");
        let burn = probe::burn(if prints { 20 } else { 1 });
        let edit = |at: usize| match (tokens[at].kind, tokens.kind(at + 1)) {
            (Kind::While, Kind::OpenParen) => Some(Edit::insertion(tokens[at + 1].span.end, format!("{burn},"))),
            (Kind::For, Kind::OpenParen) => {
                Some(Edit::insertion(tokens[tokens.after(at + 1) - 1].span.end, format!("if({burn},0){{}}else ")))
            }
            (Kind::Goto, _) => Some(Edit::insertion(tokens[at].span.start, format!("if({burn},0){{}}else "))),
            _ => None,
        };
        (0..tokens.len()).filter_map(edit).collect()
    });
    apply(text, edits)
}
