//! What tells apart code that has one pattern of data flow: what it calls, which operators and constants meet, and how
//! many stores, calls and fields it has. Thousands of plans share a few dozen traits, and these thin them out.
//!
//! As with traits, a plan must have no detail that code which matches it could lack. So roles, holes and the items of
//! sequences give none.

use std::hash::{BuildHasher, Hash};
use std::mem::discriminant;

use index_vec::{IndexVec, index_vec};
use plansight_model::normal::{Function, StmtId};
use plansight_model::plan::Header;
use plansight_model::signature::Details;
use plansight_model::values::{Anchor, Fate, Op, TermId, Values};
use plansight_model::words::{ends, words};
use rustc_hash::FxBuildHasher;

/// Counts are told apart up to this.
const MOST: u32 = 8;

#[derive(Clone, Copy, Default)]
struct Part {
    details: Details,
    /// A bit for each field that is used.
    fields: u128,
    /// Calls, stores to fields, and exits.
    counts: [u32; 3],
}

/// What each statement adds to the details of a chunk that holds it.
pub struct StatementDetails(IndexVec<StmtId, Part>);

impl Part {
    fn join(&mut self, other: &Self) {
        self.details.join(&other.details);
        self.fields |= other.fields;
        self.counts.iter_mut().zip(other.counts).for_each(|(mine, theirs)| *mine += theirs);
    }
}

fn hash(value: impl Hash) -> Option<u64> {
    Some(FxBuildHasher.hash_one(value))
}

/// What code must have in a term's place, where it can be but one thing.
fn head(values: &Values, term: TermId, is_plan: bool) -> Option<u64> {
    match values.op(term) {
        _ if values.hole(term).is_some() => None,
        Op::Call { name, .. } => hash(name),
        op @ (Op::Int(_) | Op::Symbol(_)) => hash(op),
        Op::Load if matches!(values.op(values.operands(term)[0]), Op::Field(_)) => hash("field"),
        Op::Load if is_plan => None,
        op @ (Op::Field(_)
        | Op::Div
        | Op::Rem
        | Op::Shl
        | Op::Shr
        | Op::BitAnd
        | Op::BitOr
        | Op::BitXor
        | Op::Max
        | Op::Min) => hash(discriminant(op)),
        _ => None,
    }
}

fn of_terms(values: &Values, is_plan: bool) -> IndexVec<TermId, Part> {
    let heads: IndexVec<TermId, _> = values.terms.indices().map(|it| head(values, it, is_plan)).collect();
    let (mut parts, mut fields) = (IndexVec::<TermId, Part>::with_capacity(heads.len()), Vec::new());
    for (id, term) in values.terms.iter_enumerated() {
        let mut part = Part::default();
        if !matches!(term.op, Op::After(_) | Op::Exited(_)) {
            term.operands.iter().for_each(|&it| part.join(&parts[it]));
        }
        let mut meet = |place: usize, operand: TermId| {
            heads[id].zip(heads[operand]).into_iter().for_each(|it| part.details.add((it, place)));
        };
        match &term.op {
            Op::Call { .. } => term.operands.iter().enumerate().for_each(|(place, &it)| meet(place, it)),
            // A field of an embedded record may stand for a plain one.
            Op::Field(_) if is_plan && matches!(values.op(term.operands[0]), Op::Field(_)) => {}
            _ => term.operands.iter().for_each(|&it| meet(0, it)),
        }
        match &term.op {
            Op::Call { .. } => heads[id].into_iter().for_each(|it| part.details.add(it)),
            Op::Field(name) => {
                let known = fields.iter().position(|it| *it == name);
                fields.extend(known.is_none().then_some(name));
                part.fields |= 1 << (known.unwrap_or(fields.len() - 1) % 128);
            }
            Op::IsZero | Op::IsPositive => {
                let tested = values.linear(term.operands[0]);
                // A role in the sum takes up any constant.
                let is_fixed = |it: TermId| {
                    !matches!(values.op(it), Op::Input(_) | Op::Count(_) | Op::State(_)) && values.hole(it).is_none()
                };
                if term.op == Op::IsZero && tested.constant != 0 && (!is_plan || tested.terms().all(is_fixed)) {
                    part.details.add(("equals", tested.constant.unsigned_abs()));
                }
                tested.terms().filter_map(|it| heads[it]).for_each(|it| part.details.add(("tests", it)));
            }
            _ => {}
        }
        parts.push(part);
    }
    parts
}

impl StatementDetails {
    pub fn new(function: &Function, values: &Values, is_plan: bool) -> Self {
        let (terms, mut all) = (of_terms(values, is_plan), index_vec![Part::default(); function.statements.len()]);
        for sighting in values.sightings.iter().filter(|_| !is_plan) {
            all[sighting.statement].join(&terms[sighting.term]);
        }
        for action in values.actions.iter().filter(|it| !is_plan || it.fate == Fate::Lasts) {
            let part: &mut Part = &mut all[action.statement];
            [action.value, action.guard].into_iter().chain(action.address).for_each(|it| part.join(&terms[it]));
            match action.address.map(|it| values.op(it)) {
                None => part.counts[0] += u32::from(values.hole(action.value).is_none()),
                Some(Op::Field(_)) => {
                    part.counts[1] += 1;
                    head(values, action.value, is_plan).into_iter().for_each(|it| part.details.add(("stores", it)));
                }
                Some(_) => {}
            }
        }
        for the_loop in &values.loops {
            let part: &mut Part = &mut all[the_loop.statement];
            for exit in the_loop
                .exits
                .iter()
                .filter(|it| !is_plan || !it.is_counted && values.as_test_hole(it.condition).is_none())
            {
                part.join(&terms[exit.condition]);
                part.counts[2] += 1;
            }
            for update in the_loop.states.iter().flat_map(|&it| &values.states[it].updates) {
                [update.value, update.guard].into_iter().for_each(|it| part.join(&terms[it]));
            }
        }
        Self(all)
    }

    /// Adds the words of all that each statement calls as it is written, by which holes are known.
    pub fn with_callees(mut self, function: &Function, source: &[u8]) -> Self {
        for (id, statement) in function.statements.iter_enumerated().filter(|(_, it)| !it.inlined) {
            let text = &source[statement.span.range()];
            let before_brackets = text.split_inclusive(|&it| it == b'(').filter_map(|it| it.strip_suffix(b"("));
            let names = before_brackets
                .filter_map(|it| it.trim_ascii_end().rsplit(|&it| !it.is_ascii_alphanumeric() && it != b'_').next());
            names.flat_map(words).for_each(|word| self.0[id].details.add(("word", ends(word)[0])));
        }
        self
    }

    pub fn of(&self, members: impl Iterator<Item = StmtId>) -> Details {
        let mut all = Part::default();
        members.for_each(|it| all.join(&self.0[it]));
        for (kind, count) in all.counts.into_iter().chain([all.fields.count_ones()]).enumerate() {
            (0..count.min(MOST)).for_each(|least| all.details.add(("at least", kind, least)));
        }
        all.details
    }
}

/// Those of a form's anchor alone, as with its traits.
pub fn of_plan(header: &Header, function: &Function, values: &Values) -> Details {
    let mut all = StatementDetails::new(function, values, true);
    for sighting in &values.sightings {
        // A word that only ends a longer one is missed, and one of several cannot be asked for.
        if let Op::Call { name, .. } = values.op(sighting.term)
            && let Some([word]) = name.split('#').next().and_then(|it| header.calls.get(it)).map(Vec::as_slice)
        {
            all.0[sighting.statement].details.add(("word", ends(word.as_bytes())[0]));
        }
    }
    match values.anchor() {
        Some(Anchor::Loop(id)) => all.of(function.subtree(values.loops[id].statement)),
        Some(Anchor::Action(_)) => all.of(function.statements.indices()),
        _ => Details::default(),
    }
}
