//! The mutants by which faults are located, as edits.

use plansight_model::libc::{Effect, effect};
use plansight_model::operator::BinaryOp;
use plansight_model::source::Span;
use plansight_model::syntax::{Constant, StmtId, StmtKind};
use plansight_rewrite::{Change, Edit, Mutant, Role, of_constant};
use plansight_text::Kind;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Scene;
use super::printing::expected::Expected;
use super::printing::rewordings;
use crate::editing::candidate::{Candidate, Schema, Splice};
use crate::editing::tokens::{edited, with_tokens};
use crate::editing::view::Views;
use crate::proposer::Patient;

/// A macro with more uses is not switched at each.
const MAX_USES: usize = 60;
const MUTANTS_OF_A_CONSTANT: usize = 24;

fn schema(change: Change) -> Schema {
    match change {
        Change::Operator => Schema::Operator,
        Change::Constant => Schema::Constant,
        Change::Variable => Schema::Variable,
        Change::Text => Schema::Wording,
        Change::Start => Schema::Initialiser,
        Change::Value => Schema::Value,
        Change::Operand | Change::Guard => Schema::Condition,
        Change::Outcome => Schema::Outcome,
        Change::Removal => Schema::Removal,
        Change::Jump | Change::Addition => Schema::Insertion,
    }
}

pub fn add(scene: &mut Scene) {
    // A first value belongs in the declaration.
    add_some(scene, &scene.statements.clone(), |change| change != Change::Start);
}

pub fn add_likeliest(scene: &mut Scene, statements: &[StmtId]) {
    if !statements.is_empty() {
        add_some(scene, statements, |change| matches!(change, Change::Operator | Change::Constant));
    }
}

fn add_some(scene: &mut Scene, statements: &[StmtId], is_wanted: fn(Change) -> bool) {
    let (view, wanted) = (scene.view, FxHashSet::from_iter(statements));
    let (hosts, _) = scene.subject.mutants(view.function, |id| wanted.contains(&id));
    for host in hosts {
        let statement = view.span(host.statement);
        for Mutant { change, span, text } in host.mutants.into_iter().filter(|it| is_wanted(it.change)) {
            if span.range().is_empty() {
                let gap = if host.role == Role::Sequel {
                    Splice::after(statement, "")
                } else {
                    Splice::before(statement, "")
                };
                scene.insert(schema(change), &gap, text);
                continue;
            }
            let is_print = view.called(host.statement).is_some_and(|(name, _)| effect(name) == Some(Effect::Prints));
            let is_reversal = change == Change::Outcome && text.starts_with('!');
            let is_return = matches!(view.kind(host.statement), StmtKind::Return(_)) && change == Change::Removal;
            if is_print && change == Change::Text && is_blank(&text) && (text.len() == 2 || !is_blank(&view.line(span)))
            {
                continue;
            }
            let oddity = oddity(view.bytes(span), &text, &view.file.bytes[span.end as usize..statement.end as usize]);
            let splice = scene.splice(span, text);
            let candidate = scene.add_alike(schema(change), (view.bytes(span), splice.text.clone()), splice);
            candidate.cost = match change {
                Change::Removal if is_print => -1.0,
                // They are tried blindly, and those that the expected output suggests come first.
                Change::Text => 0.5,
                Change::Operator => oddity,
                Change::Operand => -0.8,
                _ if is_reversal => -2.0,
                _ => f32::from(is_return),
            };
        }
    }
}

fn is_blank(literal: &str) -> bool {
    literal.replace("\\n", "").trim_matches(['"', ' ']).is_empty()
}

/// What it costs that one operator is seldom written for another, or does nothing before the text that follows.
fn oddity(old: &[u8], new: &str, rest: &[u8]) -> f32 {
    const CONFUSED: [&str; 6] = ["< <=", "> >=", "== !=", "< >", "<= >=", "+ -"];
    let is_confused = CONFUSED.iter().any(|pair| pair.split(' ').all(|it| it == new || it.as_bytes() == old));
    let is_one = rest
        .trim_ascii_start()
        .strip_prefix(b"1")
        .is_some_and(|it| !it.first().is_some_and(|it| it.is_ascii_digit() || *it == b'.'));
    match BinaryOp::from_symbol(new.as_bytes()) {
        Some(BinaryOp::Mul | BinaryOp::Div | BinaryOp::Rem) if is_one => 3.0,
        Some(op) if !is_confused && op < BinaryOp::And => 0.9,
        _ => 0.0,
    }
}

/// Those of macros, enumerators and the initialisers of globals.
pub fn of_constants(patient: &Patient, expected: &Expected) -> Vec<Candidate> {
    let mut candidates = Vec::new();
    let open = patient.views.iter().enumerate().filter(|&(file, _)| !patient.stage.files[file].suspects.is_empty());
    for (file, views) in open {
        let source = &views.unit.file;
        let mut names: FxHashMap<&[u8], Vec<Span>> = FxHashMap::default();
        with_tokens(&source.bytes, |tokens| {
            for name in tokens.iter().filter(|it| it.kind == Kind::Name && views.around(it.span).is_some()) {
                names.entry(&source.bytes[name.span.range()]).or_default().push(name.span);
            }
        });
        for constant in &views.unit.constants {
            let Some(uses) = names.get(constant.name.as_bytes()) else { continue };
            let suspicion = uses.iter().map(|&it| patient.assessment.regions.suspicion(file, it)).fold(0.0, f32::max);
            let mutants = of_constant(source, constant).into_iter().take(MUTANTS_OF_A_CONSTANT);
            let mutants = mutants.map(|it| (schema(it.change), Splice::over(it.span, it.text)));
            let texts = rewordings::of_constant(source, constant, expected).into_iter().map(|it| (Schema::Wording, it));
            for (schema, splice) in mutants.chain(texts).filter(|_| suspicion > 0.0) {
                let stand_ins = stand_ins(views, constant, uses, &splice);
                // What a macro says once is better changed there than at one use.
                let cost = if stand_ins.is_empty() { -suspicion.ln() } else { -0.3 };
                candidates.push(Candidate { stand_ins, cost, ..Candidate::new(schema, file, vec![splice]) });
            }
        }
    }
    candidates
}

/// The new value in the place of each use, for a macro with no parameters.
fn stand_ins(views: &Views, constant: &Constant, uses: &[Span], splice: &Splice) -> Vec<Splice> {
    let text = &views.unit.file.bytes;
    let is_plain =
        text[constant.span.start as usize] == b'#' && constant.parameters.is_empty() && uses.len() <= MAX_USES;
    let Some(value) = constant.value.iter().copied().reduce(Span::join).filter(|_| is_plain) else { return Vec::new() };
    let value = edited(text, value, [Edit { span: splice.span, text: splice.text.clone() }]);
    uses.iter().map(|&span| Splice::over(span, value.clone())).collect()
}
