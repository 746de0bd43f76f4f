//! A form of a plan, made ready for matching.

use index_vec::{IndexVec, index_vec};
use plansight_model::normal::{Function, Storage, VarId, Variable};
use plansight_model::plan::{Header, Plan};
use plansight_model::shape::Constraint;
use plansight_model::values::{Anchor, Fate, LoopId, Op, Term, TermId, Values};
use plansight_model::words::ends;

pub struct Pattern<'a> {
    pub header: &'a Header,
    pub function: &'a Function,
    pub values: &'a Values,
    pub sentence: &'a str,
    pub anchor: Option<Anchor>,
    pub is_general: bool,
    pub is_exception: bool,
    /// It is not general and has no sequence, so another plan that fits all the same code can only be a special case.
    pub is_closed: bool,
    pub constants: Vec<Constraint>,
    pub parts: IndexVec<TermId, Part>,
    /// For each hole of the anchor that is known by its name, the [`ends`] of its words.
    pub callee_ends: Vec<Vec<u16>>,
}

/// What a term of the plan can stand for.
#[derive(Clone, Copy, PartialEq)]
pub enum Part {
    /// A term with the same operator.
    Fixed,
    /// A parameter: any value that does not change in the plan's loops.
    Role,
    /// The address in a parameter that is only used as `*place`: any variable, field or element that is written.
    Place,
    /// The current item of a parameter that is shaped as a sequence: an element of anything that this loop walks.
    /// For a sequence of records it is the address of one.
    Item(VarId, LoopId),
    Hole,
}

impl<'a> Pattern<'a> {
    pub fn new(plan: &'a Plan, form: u16) -> Self {
        let (is_general, is_exception, sentence) =
            (plan.is_general(form), plan.is_exception(form), plan.template(form));
        let form = &plan.forms[usize::from(form)];
        let (function, values) = (&form.function, &form.values);
        let mut parts = index_vec![Part::Fixed; values.terms.len()];
        for (id, term) in values.terms.iter_enumerated() {
            parts[id] = match term.op {
                Op::Input(_) if is_place(values, id) => Part::Place,
                Op::Input(var) if function.variables[var].storage != Storage::Global => Part::Role,
                Op::Load if parts[term.operands[0]] == Part::Place => Part::Role,
                Op::Load => item(&plan.header, function, values, term.operands[0]).unwrap_or(Part::Fixed),
                Op::Sum if is_record(values, id) => item(&plan.header, function, values, id).unwrap_or(Part::Fixed),
                _ if values.hole(id).is_some() => Part::Hole,
                _ => Part::Fixed,
            };
        }
        let applies = |it: &Constraint| match it {
            Constraint::IsConstant(role, _) => function.variables.iter().any(|it| it.name == *role),
            Constraint::Holds(_) => true,
        };
        let constants = plan.header.constants.iter().filter_map(|it| Constraint::parse(it)).filter(applies).collect();
        let words_of = |it: &Term| match &it.op {
            Op::Call { name, .. } if it.varies != 0 || values.loops.is_empty() => {
                plan.header.calls.get(name.split('#').next()?)
            }
            _ => None,
        };
        let callee_ends = values.terms.iter().filter_map(words_of);
        let callee_ends = callee_ends.map(|words| words.iter().flat_map(|it| ends(it.as_bytes())).collect()).collect();
        let is_closed = !is_general && !parts.iter().any(|it| matches!(it, Part::Item(..)));
        Self {
            sentence,
            is_closed,
            constants,
            header: &plan.header,
            function,
            values,
            anchor: values.anchor(),
            is_general,
            is_exception,
            parts,
            callee_ends,
        }
    }

    /// The words of which the name of what fills a hole must have one.
    pub fn callee_words(&self, hole: TermId) -> Option<&'a [String]> {
        self.header.calls.get(self.hole_name(hole)).map(Vec::as_slice)
    }

    pub fn hole_name(&self, hole: TermId) -> &'a str {
        match self.values.op(hole) {
            Op::Call { name, .. } => name.split('#').next().unwrap_or_default(),
            _ => "",
        }
    }

    /// The parameter whose value a term is.
    pub fn parameter(&self, term: TermId) -> Option<&'a Variable> {
        match (self.parts[term], self.values.op(term)) {
            (Part::Item(var, _), _) | (Part::Role | Part::Place, &Op::Input(var)) => {
                Some(&self.function.variables[var])
            }
            _ => None,
        }
    }

    /// Whether the sentence names a role.
    pub fn tells(&self, role: &str) -> bool {
        self.told().any(|it| it == role)
    }

    pub fn told(&self) -> impl Iterator<Item = &'a str> {
        self.sentence.split(['{', '}']).skip(1).step_by(2)
    }

    pub fn is_field(&self, role: &str) -> bool {
        self.values.terms.iter().any(|it| matches!(&it.op, Op::Field(name) if name == role))
    }

    pub fn is_sequence(&self, role: &str) -> bool {
        self.header.shapes.get(role).is_some_and(|it| it.is_sequence())
    }

    /// It makes calls, and keeps nothing.
    pub fn only_calls(&self) -> bool {
        let values = self.values;
        !values.actions.is_empty() && values.result.is_none() && values.actions.iter().all(|it| it.address.is_none())
    }

    /// Its actions are at labels.
    pub fn lands(&self) -> bool {
        self.values.actions.first().is_some_and(|it| it.landing.is_some())
    }

    pub fn is_role(&self, term: TermId) -> bool {
        matches!(self.parts[term], Part::Role | Part::Place)
    }

    /// Whether a term can soak up any number of operands.
    pub fn is_open(&self, term: TermId) -> bool {
        matches!(self.parts[term], Part::Role | Part::Place | Part::Hole)
    }
}

fn is_place(values: &Values, address: TermId) -> bool {
    let is_written =
        values.actions.iter().any(|it| it.address == Some(address) && it.within.is_none() && it.fate == Fate::Lasts);
    is_written && values.terms.iter().all(|term| term.op == Op::Load || !term.operands.contains(&address))
}

fn is_record(values: &Values, address: TermId) -> bool {
    values.terms.iter().any(|term| matches!(term.op, Op::Field(_)) && term.operands[0] == address)
}

fn item(header: &Header, function: &Function, values: &Values, address: TermId) -> Option<Part> {
    let address = values.linear(address);
    let sequence = address.terms().find_map(|term| match *values.op(term) {
        Op::Input(var) => header.shapes.get(&function.variables[var].name)?.is_sequence().then_some(var),
        _ => None,
    })?;
    address.terms().find_map(|term| match *values.op(term) {
        Op::Count(within) => Some(Part::Item(sequence, within)),
        _ => None,
    })
}
